"""`tablewire foundry-module`."""

from pathlib import Path

import click

from tablewire.server.cli.options import public_url_option


@click.command("foundry-module")
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to write it, such as Foundry's Data/modules.",
)
@public_url_option
def foundry_module(out: Path, public_url: str | None) -> None:
    """Write the Foundry VTT module: its folder, and its manifest and zip."""
    from tablewire.server.http.foundry import ARCHIVE, MANIFEST, MODULE_ID, archive, module_files

    inside = module_files(public_url)
    files = {f"{MODULE_ID}/{name}": body for name, body in inside.items()}
    files |= {MANIFEST: inside[MANIFEST], ARCHIVE: archive(public_url)}
    try:
        for name, body in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(body)
    except OSError as error:
        raise click.ClickException(f"Cannot write {error.filename}: {error.strerror}.") from None
    click.echo(f"Wrote {out / MODULE_ID}, which belongs in Foundry's Data/modules.")
    click.echo(f"{MANIFEST} and {ARCHIVE} beside it are the same, for hosts that take an upload.")
