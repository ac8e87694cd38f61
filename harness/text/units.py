"""Units of measure and currencies, by their usual spellings."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    measures: str
    size: Decimal
    """In the first unit of its kind."""


# For each kind, each size and its spellings. A spelling of four letters or more may add an "s".
_TABLE = {
    "percent": {"1": "%|percent|per cent|pct|percentage point", "0.01": "basis point|bps"},
    "time": {
        "1": "second|sec|secs",
        "0.001": "millisecond|ms",
        "60": "minute|min|mins",
        "3600": "hour|hr|hrs|h",
        "86400": "day|days|business day|working day|calendar day",
        "604800": "week|wk|wks",
        "1209600": "fortnight",
        "2629800": "month",
        "31557600": "year|yr|yrs",
        "315576000": "decade",
    },
    "mass": {
        "1": "g|gram",
        "0.000001": "mcg|µg|μg|microgram",
        "0.001": "mg|milligram",
        "1000": "kg|kilo|kilogram",
        "453.592": "lb|lbs",
        "28.3495": "oz|ounce",
        "1000000": "tonne|ton|tons",
    },
    "length": {
        "1": "metre|meter",
        "0.001": "mm|millimetre|millimeter",
        "0.01": "cm|centimetre|centimeter",
        "1000": "km|kilometre|kilometer",
        "0.0254": "inch|inches",
        "0.3048": "ft|foot|feet",
        "1609.344": "mile|mi",
    },
    "volume": {"1": "litre|liter", "0.001": "ml|cc|millilitre|milliliter"},
    "data": {"1": "kb|kilobyte", "1e3": "mb|megabyte", "1e6": "gb|gigabyte", "1e9": "tb|terabyte"},
    "celsius": {"1": "°c|° c|celsius|degrees celsius|degrees c"},
    "fahrenheit": {"1": "°f|° f|fahrenheit|degrees fahrenheit|degrees f"},
    "$": {"1": "$|usd|dollar|buck|us dollar", "0.01": "cent"},
    "€": {"1": "€|eur|euro"},
    "£": {"1": "£|gbp|pounds sterling|quid"},
    "¥": {"1": "¥|jpy|yen|yuan"},
    "₹": {"1": "₹|inr|rupee"},
    "chf": {"1": "chf|franc"},
}
UNITS = {
    spelling + plural: Unit(measures, Decimal(size))
    for measures, sizes in _TABLE.items()
    for size, spellings in sizes.items()
    for spelling in spellings.split("|")
    for plural in ("", "s" * (len(spelling) > 3))
}
