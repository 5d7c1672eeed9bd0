"""The card systems: PDQ FORTRAN, GOTRAN, IBM's SPS and IPL-V."""
