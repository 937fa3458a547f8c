"""White space as a page shows it."""


def one_line(text: str) -> str:
    """`text` with each run of white space as one space. Most texts have none to mend."""
    text = text.strip()
    if "\n" in text or "  " in text or "\t" in text or "\xa0" in text:
        return " ".join(text.split())
    return text
