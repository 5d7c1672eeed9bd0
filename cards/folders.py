"""The two folders where files are kept between runs. Neither is made here."""

import os
from pathlib import Path


def data_folder() -> Path:
    """The folder for the user's lessons: $IBM1620_DATA_DIR, or else the system's usual one."""
    if chosen := os.environ.get("IBM1620_DATA_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("ibm1620", appauthor=False)


def cache_folder() -> Path:
    """The folder for files that can be had again: $IBM1620_CACHE_DIR, or else the usual one."""
    if chosen := os.environ.get("IBM1620_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("ibm1620", appauthor=False)
