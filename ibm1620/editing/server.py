"""The language server, which puts this package's answers into the Language Server Protocol."""

import asyncio
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from assembler.diagnostics import Diagnostic
from ibm1620 import __version__
from ibm1620.editing.completion import complete
from ibm1620.editing.document import Document, EditRefused, Place
from ibm1620.editing.formatting import format_rows
from ibm1620.editing.fortran_document import FortranDocument
from ibm1620.editing.languages import document_of
from ibm1620.editing.renaming import name_to_rename, rename

PAUSE_IN_TYPING: Final = 0.1  # Seconds without a change before a source is checked.

# Editors send the whole text: pygls would misplace a partial change that follows a form feed.
server = LanguageServer("ibm1620", __version__, lsp.TextDocumentSyncKind.Full)
_waiting_checks: dict[str, asyncio.TimerHandle] = {}
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
AnyDocument = Document | FortranDocument


def _document(uri: str) -> AnyDocument:
    opened = server.workspace.get_text_document(uri)
    return document_of(opened.source, uri, (opened.language_id or "").startswith("fortran"))


def _units(text: str) -> int:
    """Return the length of text as the editor counts it: in UTF-16, unless it asked otherwise."""
    units: int = server.workspace.position_codec.client_num_units(text)
    return units


def _cursor(uri: str, position: lsp.Position) -> tuple[AnyDocument, int, int]:
    """Return a document, and the row and the character in it that are nearest to a position."""
    document = _document(uri)
    row = min(position.line, len(document.rows) - 1)
    text = document.rows[row]
    character = bisect_left(range(len(text)), position.character, key=lambda n: _units(text[:n]))
    return document, row, character


def _range(document: AnyDocument, place: Place) -> lsp.Range:
    text = document.rows[place.row]
    start, end = (lsp.Position(place.row, _units(text[:n])) for n in (place.start, place.end))
    return lsp.Range(start, end)


def _edits(document: Document, rows: dict[int, str]) -> list[lsp.TextEdit]:
    return [
        lsp.TextEdit(_range(document, Place(row, 0, len(document.rows[row]))), text)
        for row, text in rows.items()
    ]


@contextmanager
def _explaining_refusal(action: str) -> Iterator[None]:
    try:
        yield
    except EditRefused as refusal:
        code = lsp.LSPErrorCodes.RequestFailed.value
        raise JsonRpcException(f"cannot {action}: {refusal}", code) from None


def _diagnostic(document: AnyDocument, found: Diagnostic) -> lsp.Diagnostic:
    return lsp.Diagnostic(
        _range(document, document.place_of(found)),
        message=found.advice,
        severity=_SEVERITIES[found.severity],
        code=found.code,
        source="ibm1620",
    )


def _check(uri: str, version: int) -> None:
    document = _document(uri)
    found = [_diagnostic(document, each) for each in document.diagnostics]
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, version))


def _cancel_check(uri: str) -> None:
    if waiting := _waiting_checks.pop(uri, None):
        waiting.cancel()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    _check(params.text_document.uri, params.text_document.version)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    uri, version = params.text_document.uri, params.text_document.version
    _cancel_check(uri)
    loop = asyncio.get_running_loop()
    _waiting_checks[uri] = loop.call_later(PAUSE_IN_TYPING, _check, uri, version)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _cancel_check(uri)
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    document, row, character = _cursor(params.text_document.uri, params.position)
    if (hover := document.hover(row, character)) is None:
        return None
    content = lsp.MarkupContent(lsp.MarkupKind.PlainText, hover.text)
    return lsp.Hover(content, _range(document, hover.place))


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    uri = params.text_document.uri
    document, row, character = _cursor(uri, params.position)
    places = (place for place, is_definition in document.uses(row, character) if is_definition)
    return next((lsp.Location(uri, _range(document, place)) for place in places), None)


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def _references(params: lsp.ReferenceParams) -> list[lsp.Location]:
    uri = params.text_document.uri
    document, row, character = _cursor(uri, params.position)
    return [
        lsp.Location(uri, _range(document, place))
        for place, is_definition in document.uses(row, character)
        if params.context.include_declaration or not is_definition
    ]


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range | None:
    document, row, character = _cursor(params.text_document.uri, params.position)
    place = name_to_rename(document, row, character) if isinstance(document, Document) else None
    return _range(document, place) if place else None


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    uri = params.text_document.uri
    document, row, character = _cursor(uri, params.position)
    with _explaining_refusal("rename"):
        if not isinstance(document, Document):
            raise EditRefused("only the symbols of SPS can be renamed")
        if (symbol := document.symbol_at(row, character)) is None:
            raise EditRefused("there is no defined symbol here")
        return lsp.WorkspaceEdit({uri: _edits(document, rename(document, symbol, params.new_name))})


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["$"]))
def _completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document, row, character = _cursor(params.text_document.uri, params.position)
    if not isinstance(document, Document):
        return []
    kinds = lsp.CompletionItemKind
    return [
        lsp.CompletionItem(
            word,
            kind=kinds.Keyword if is_operation else kinds.Variable,
            detail=summary,
            text_edit=lsp.TextEdit(_range(document, place), word),
        )
        for word, summary, is_operation, place in complete(document, row, character)
    ]


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _symbols(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    document, found = _document(params.text_document.uri), []
    for name, place, is_code, summary in document.outline():
        kind = lsp.SymbolKind.Function if is_code else lsp.SymbolKind.Variable
        label = _range(document, place)
        found.append(lsp.DocumentSymbol(name, kind, label, label, summary))
    return found


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def _formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    document = _document(params.text_document.uri)
    with _explaining_refusal("format"):
        if not isinstance(document, Document):
            raise EditRefused("only SPS can be formatted")
        return _edits(document, format_rows(document))
