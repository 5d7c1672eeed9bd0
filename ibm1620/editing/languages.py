"""Choosing the kind of document for the text in an editor."""

from functools import lru_cache

from ibm1620.editing.document import Document
from ibm1620.editing.fortran_document import FortranDocument
from ibm1620.files.input_file import InputFile
from ibm1620.files.recognition import Kind


@lru_cache(maxsize=8)
def document_of(text: str, name: str, presumes_fortran: bool = False) -> Document | FortranDocument:
    """Read a text in the language that `run` would take it for; or, failing that, as SPS."""
    file = InputFile.of_text(name, text, Kind.FORTRAN if presumes_fortran else Kind.SPS)
    return FortranDocument(text) if file.kind is Kind.FORTRAN else Document(text)
