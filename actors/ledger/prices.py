"""Prices: those that ship with Outrider, under the person's own."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from actors.journal.charges import NANO
from actors.ledger.shapes import Price, Prices, Sums
from bus.messages import Refusal

SHIPPED = Path(__file__).with_name("prices.toml")
EXAMPLE = '"gpt-5.5" = { input = 5, cache_read = 0.5, output = 30 }'

_VARIANT = re.compile(r"(-\d{8}|-\d{4}-\d\d-\d\d)?(\[\w+\])?$")
_UNKNOWN = Price()


def load_prices(own: Path) -> Prices:
    try:
        return _shipped() | _parse(own.read_text("utf-8-sig"))
    except FileNotFoundError:
        return _shipped()
    except UnicodeDecodeError:
        raise Refusal("bad_prices", f"{own} is not UTF-8. Save the file as UTF-8.") from None
    except OSError as error:
        raise Refusal("bad_prices", f"{own} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise Refusal("bad_prices", f"{own}: {error}. A price is written as {EXAMPLE}") from None


@cache
def _shipped() -> Prices:
    return _parse(SHIPPED.read_text("utf-8"))


@lru_cache(1)
def _parse(text: str) -> Prices:
    prices = {}
    for model, entry in tomllib.loads(text).items():
        if isinstance(entry, dict) and any(isinstance(value, dict) for value in entry.values()):
            raise ValueError(f"{model!r} holds a table. A model's name needs quotes if it has a dot")
        try:
            prices[model.strip().lower()] = msgspec.convert(entry, Price)
        except msgspec.ValidationError as error:
            raise ValueError(f"the price of {model!r} is wrong: {str(error).replace('$.', '')}") from None
    return prices


def price_of(model: str, prices: Prices) -> Price:
    """Try the name as it is, then without a date or a mark such as ``[1m]``, and then without its provider."""
    whole = model.lower()
    names = (form for name in (whole, whole.rpartition("/")[2]) for form in (name, _VARIANT.sub("", name)))
    return next((prices[name] for name in names if name in prices), _UNKNOWN)


def priced(price: Price, reported: int | None, charges: int, *counts: int) -> Sums:
    """``counts`` are the five kinds of token, in the order of ``Sums``."""
    fresh, read, written, output, reasoning = counts
    sums = Sums(charges=charges, input=fresh, cache_read=read, cache_write=written, output=output, reasoning=reasoning)
    sums.tokens = sum(counts)
    if reported is not None:
        sums.reported_usd = reported / NANO
        return sums
    millionths = 0.0
    rates = (price.input, price.cache_read, price.cache_write, price.output, price.output)
    for count, rate in zip(counts, rates, strict=True):
        if rate is None:
            sums.unpriced += count
        else:
            millionths += count * rate
    if sums.unpriced < sums.tokens:
        sums.estimated_usd = round(millionths / 1e6, 9)
    return sums
