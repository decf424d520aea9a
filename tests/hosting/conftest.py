import pytest

from tests.support.programs import Certificate


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """Trusted by the clients of this test, in this process and in others."""
    made = Certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(made.authority))
    return made
