import pytest
from hypothesis import given
from hypothesis import strategies as st

from genre_rerank import Page

GERMAN = "Für den Wasserkocher genügt Essig, größere Kalkstücke löst man über Nacht."
JAPANESE = "やかんは毎月きれいに洗ってください。"
DECLARATIONS = ["", '<meta charset="utf-8">', '<meta charset="iso-8859-1">']


@pytest.mark.parametrize(
    ("text", "label", "codec"),
    [
        ("The lid costs £12.", "windows-1252", "cp1252"),
        ("The kettle’s lid – “as new”", "iso-8859-1", "cp1252"),
        ("电池更换", "gbk", "gbk"),
        (JAPANESE, "shift_jis", "cp932"),
        ("①やかん", "shift_jis", "cp932"),
        ("주전자 똠", "euc-kr", "cp949"),
        ("Чайник", "koi8-r", "koi8-r"),
    ],
)
@pytest.mark.parametrize(
    "declaration",
    ['<meta charset="{}">', '<meta http-equiv="Content-Type" content="text/html; charset={}">'],
)
def test_a_declared_charset_is_read_as_a_browser_reads_it(text, label, codec, declaration):
    html = f"{declaration.format(label)}<p>{text}</p>"
    assert Page(html=html.encode(codec)).text == text


@given(st.sampled_from([GERMAN, JAPANESE]), st.integers(128, 255))
def test_a_stray_byte_costs_one_character(text, stray):
    html = f"<meta charset=utf-8><p>{text} ".encode() + bytes([stray]) + f" {text}".encode()
    assert Page(html=html).text == f"{text} \ufffd {text}"


@pytest.mark.parametrize("declaration", DECLARATIONS[:2])
def test_a_cut_costs_one_character(declaration):
    html = f"{declaration}<p>{JAPANESE}".encode()[:-1]
    assert Page(html=html).text == f"{JAPANESE[:-1]}\ufffd"


@given(st.sampled_from(DECLARATIONS), st.text(st.characters(categories=["L"]), min_size=1))
def test_utf8_is_read_whatever_it_declares(declaration, word):
    assert Page(html=f"{declaration}<p>{word}</p>".encode()).text == word
