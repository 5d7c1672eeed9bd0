"""The IBM 1620: its instruction set, processor, devices and console."""
