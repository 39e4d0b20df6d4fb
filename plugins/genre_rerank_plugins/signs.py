"""Patterns for prices and dates, which look alike in most languages. They match UTF-8 bytes."""

import re

# Each opens with a literal or a small set, which the regex engine scans for quickly.
CURRENCY = re.compile(rb"[$\xc2\xe2](?:(?<=\$) ?\d|(?<=\xc2)[\xa3\xa5]|(?<=\xe2)\x82[\xa9-\xbd])")
CENTS = re.compile(rb"[.,](?<=\d.)\d\d(?![\d.%/])")
YEAR = re.compile(rb"20(?<!\d20)[0-3]\d(?!\d)")
CLOCK = re.compile(rb":(?<=\d:)\d\d")
