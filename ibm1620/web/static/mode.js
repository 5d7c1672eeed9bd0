// Whether the page is an unattended exhibit, as `?kiosk` in its address says.

export const isKiosk = new URLSearchParams(location.search).has("kiosk");
