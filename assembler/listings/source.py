"""Recovering the source from a listing."""

from typing import NamedTuple

from assembler.listings.draft import Draft
from assembler.listings.reading import read_listing, source_of


class ListingSource(NamedTuple):
    """The source in a listing, and the origin that gives it the listing's addresses."""

    text: str
    origin: int


def listing_source(text: str, *, name: str = "<listing>") -> ListingSource:
    """Return the source in an SPS listing, or raise UserError if the text is not one.

    A card `*ASSEMBLE RELOCATABLE` or `||SPS` is put first if the listing's digits depend on it.
    """
    listing = read_listing(text, name)
    draft = Draft(listing).at_printed_origin()
    control_cards = "".join(f"{card}\n" for card in draft.control_cards)
    return ListingSource(control_cards + source_of(listing.entries), draft.origin)
