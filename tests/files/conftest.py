import io
import zipfile

import pytest
import xlsxwriter

from fenlei.catalogue import LANGUAGES, Refusal
from fenlei.files import Options, Source, read_examples


@pytest.fixture
def read():
    """The (category, text) pairs in one file."""

    def read(name, content, options=None, **fields):
        data = content.encode() if isinstance(content, str) else content
        reading = read_examples([Source(name, data)], options or Options(**fields))
        return [(row.category, row.text) for row in reading.rows]

    return read


@pytest.fixture
def refusal(read):
    """The refusal that one file gets, once it has been worded in every language."""

    def refusal(name, content, **fields):
        with pytest.raises(Refusal) as caught:
            read(name, content, **fields)
        labels = [label for label, _ in getattr(caught.value, "choices", [])]
        for phrase in (caught.value.phrase, *labels):
            assert all(phrase.html(language) for language in LANGUAGES)
        return caught.value

    return refusal


@pytest.fixture
def xlsx():
    """A workbook with these rows in each named sheet. `edit` is given the last sheet."""

    def xlsx(edit=None, **sheets):
        output = io.BytesIO()
        with xlsxwriter.Workbook(output, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            if edit:
                edit(sheet)
        return output.getvalue()

    return xlsx


@pytest.fixture
def zipped():
    def zipped(files):
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return output.getvalue()

    return zipped
