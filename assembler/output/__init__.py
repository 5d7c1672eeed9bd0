"""Writing an assembled program as a listing, a deck, a tape or a core image."""
