"""Firefox and WebKit as the system packages them, which Playwright cannot drive."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.support.programs import find_program, free_port, program, running_program


@contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr") or program("firefox")
    options.add_argument("-headless")
    # Firefox then reaches loopback alone, and none of its maker's services.
    options.set_preference("network.dns.disabled", True)
    port = free_port()
    command = [program("geckodriver"), f"--port={port}", f"--websocket-port={free_port()}"]
    with _driven(command, port, options, HOME=str(home)) as browser:
        yield browser


@contextmanager
def webkit(home):
    port = free_port()
    command = [program("WebKitWebDriver"), f"--port={port}"]
    with (
        _display() as display,
        _driven(
            command, port, webdriver.WebKitGTKOptions(), HOME=str(home), DISPLAY=display
        ) as browser,
    ):
        yield browser


@contextmanager
def _driven(command, port, options, **variables):
    driver = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}", timeout=120))
    with (
        running_program(command, port, env=os.environ | variables),
        webdriver.Remote(driver, options=options) as browser,
    ):
        yield browser


@contextmanager
def _display():
    """WebKitGTK has no headless mode."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1366x900x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
