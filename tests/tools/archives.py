"""Small WARC records and PDFs, made up for tests."""


def record(block, *fields, url="http://a.example/", kind="response"):
    head = [f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", f"Content-Length: {len(block)}"]
    return "\r\n".join(["WARC/1.0", *head, *fields, "", ""]).encode() + block + b"\r\n\r\n"


def http(body, *headers, status="200 OK", kind="text/html"):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {kind}", *headers, "", ""])
    return head.encode() + body


def response(body, *headers, url="http://a.example/", **options):
    return record(http(body, *headers, **options), url=url)


def pdf(title, *sheets):
    """A sheet for each text, with a line for each of its lines."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(sheets)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(sheets)} /MediaBox [0 0 600 800] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Title ({title}) >>",
    ]
    for text in sheets:
        lines = " ".join(f"({line}) Tj T*" for line in text.splitlines())
        drawing = f"BT /F 12 Tf 14 TL 50 700 Td {lines} ET"
        resources = "/Resources << /Font << /F 3 0 R >> >>"
        objects += [
            f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Info 4 0 R >>\n%%EOF\n".encode()
