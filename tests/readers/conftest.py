import pytest

from gdlearn.errors import InputError


@pytest.fixture
def write(tmp_path):
    """Write text, exactly as given, to a file of this name."""

    def write(name, text):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def refusal():
    """The one-line message with which a call fails."""

    def refusal(function, *arguments, **options):
        with pytest.raises(InputError) as caught:
            function(*arguments, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal
