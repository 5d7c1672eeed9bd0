"""`ibm1620 lsp`, as a process that a real client of the protocol talks to."""

import asyncio
import sys

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

from tests.commandline import COMMAND, environment, ibm1620

URI = "file:///sum.sps"
FILE = lsp.TextDocumentIdentifier(URI)
SOURCE = "* \f😀\r\ngo\tam sum,1,,😀\r\n\tb og\r\nsum\tdc 5,0\r\n\tdend go\r\n"


def span(row, start, end):
    return lsp.Range(lsp.Position(row, start), lsp.Position(row, end))


def at(row, character):
    return {"text_document": FILE, "position": lsp.Position(row, character)}


async def edit_a_source(client, published):
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    item = lsp.TextDocumentItem(URI, "sps", 1, SOURCE)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    (error,) = (await published.get()).diagnostics
    assert (error.code, error.range) == ("undefined-symbol", span(2, 3, 5))

    hover = await client.text_document_hover_async(lsp.HoverParams(**at(1, 3)))
    assert "add immediate" in hover.contents.value
    assert "160 + 80p µs" in hover.contents.value
    hover = await client.text_document_hover_async(lsp.HoverParams(**at(1, 7)))
    assert hover.contents.value.startswith("SUM: address 00430, length 5\nLine 4: DC 5,0")
    assert await client.text_document_hover_async(lsp.HoverParams(**at(99, 99))) is None

    label = await client.text_document_definition_async(lsp.DefinitionParams(**at(1, 9)))
    assert label.range == span(3, 0, 3)
    wanted = lsp.ReferenceParams(context=lsp.ReferenceContext(False), **at(3, 0))
    uses = await client.text_document_references_async(wanted)
    assert [use.range for use in uses] == [span(1, 6, 9)]
    symbols = await client.text_document_document_symbol_async(lsp.DocumentSymbolParams(FILE))
    assert [symbol.name for symbol in symbols] == ["GO", "SUM"]
    words = await client.text_document_completion_async(lsp.CompletionParams(**at(2, 4)))
    assert [word.label for word in words] == ["GO", "SUM"]

    name = await client.text_document_prepare_rename_async(lsp.PrepareRenameParams(**at(1, 7)))
    assert name == span(1, 6, 9)
    edit = await client.text_document_rename_async(lsp.RenameParams(new_name="total", **at(1, 7)))
    assert edit.changes[URI][0] == lsp.TextEdit(span(1, 0, 15), "go\tam total,1,,😀")
    with pytest.raises(JsonRpcException, match="cannot rename: GO is already defined"):
        await client.text_document_rename_async(lsp.RenameParams(new_name="go", **at(1, 7)))
    wanted = lsp.DocumentFormattingParams(FILE, lsp.FormattingOptions(8, True))
    edits = await client.text_document_formatting_async(wanted)
    assert edits[0].new_text == "     go    am  sum,1,,😀"

    change = lsp.TextDocumentContentChangeWholeDocument(SOURCE.replace("og", "go"))
    version = lsp.VersionedTextDocumentIdentifier(version=2, uri=URI)
    client.text_document_did_change(lsp.DidChangeTextDocumentParams(version, [change]))
    corrected = await published.get()
    assert (corrected.version, len(corrected.diagnostics)) == (2, 0)


def test_a_client_gets_every_feature_on_a_source_with_an_error():
    async def session():
        client, published = LanguageClient("test", "1"), asyncio.Queue()

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def receive(params):
            published.put_nowait(params)

        await client.start_io(*COMMAND, "lsp", "--stdio", env=environment())
        try:
            await asyncio.wait_for(edit_a_source(client, published), 30)
        finally:
            await asyncio.wait_for(client.shutdown_async(None), 10)
            client.exit(None)
            await client.stop()

    asyncio.run(session())


def test_without_pygls_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    result = ibm1620("lsp")
    assert result.exit_code == 2
    assert result.stderr.endswith('pip install ".[lsp]"\n')
