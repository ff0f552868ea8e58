"""Labels saved on images, and the speed of fetching and encoding them.

Run it as `python -m benchmarks.images savings`, `speed` or `peer`.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

import click
import numpy as np
from PIL import Image, ImageOps
from sklearn.datasets import load_sample_images

from benchmarks.command import print_table
from benchmarks.matrices import matrix_of
from benchmarks.timing import wall_and_processor_seconds
from label_ranker.base.settings import Settings
from label_ranker.demo.data import bundled_examples
from label_ranker.features.images.decoding import decode_square
from label_ranker.features.images.descriptor import ImageDescriptor
from label_ranker.features.images.model import SIDE, TINY_SIDE, ImageModel
from label_ranker.label_studio.session import Session
from label_ranker.media.fetching import Fetcher
from label_ranker.media.local_files import read_data_uri
from ranked_batch import simulate

FILES = 32
BUDGET = 200
LATENCY_SECONDS = 0.05


@click.group()
def main() -> None:
    """Benchmarks of image features."""


@main.command()
@click.option("--side", type=int, help="The pixels across that the model sees of every image.")
def savings(side: int | None) -> None:
    """The strategy auto against a random order."""
    files, truth = digits()
    random = np.random.default_rng(0)
    sets = {"Digits": files, "Moved and tinted": [disguised(file, random) for file in files]}
    model = ImageModel(Settings().image_model, (side or SIDE, side or TINY_SIDE))
    encoders = {"Descriptor": ImageDescriptor(), "DINOv2": model}

    def rows() -> Iterator[list[str]]:
        for set_name, images in sets.items():
            for name, encoder in encoders.items():
                X = matrix_of(encoder, encoder.encode(images))
                comparison = simulate(X, truth, budget=BUDGET, workers=1).compare()
                saving, gain = comparison.savings["auto"], comparison.against_baseline("auto").gain
                yield [
                    set_name,
                    name,
                    f"{100 * saving.level:.1f}",
                    str(saving.baseline_labels),
                    f"{saving.labels} ({saving.factor:.1f}x)",
                    f"{100 * gain.mean:+.1f} ± {100 * gain.half_width:.1f}",
                ]

    print_table(["Images", "Encoder", "Macro-F1", "Random", "auto", "Mean gain"], rows())


@main.command()
def speed() -> None:
    """Milliseconds for each file, as processor time / wall time."""
    encoders = [ImageDescriptor(), ImageModel(Settings().image_model)]
    print_table(
        ["File", "Fetching", "Descriptor", "DINOv2"],
        (
            [
                f"{name}, {len(file) / 1000:,.0f} kB",
                time_fetching(file),
                *(per_file(partial(each.encode, [file] * FILES)) for each in encoders),
            ]
            for name, file in samples().items()
        ),
    )


@main.command()
def peer() -> None:
    """The same model in transformers, which needs `pip install torch transformers`."""
    import torch
    from transformers import AutoModel

    name = Settings().image_model
    ours, theirs = ImageModel(name), AutoModel.from_pretrained(name).eval()

    def vectors(squares: Sequence[object]) -> np.ndarray:
        scaled = (np.array(squares) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        with torch.inference_mode():
            pooled = theirs(torch.tensor(scaled).float().permute(0, 3, 1, 2)).pooler_output
        return torch.nn.functional.normalize(pooled).numpy()

    def encode(files: list[bytes], side: int) -> np.ndarray:
        return vectors([Image.open(BytesIO(f)).convert("RGB").resize((side, side)) for f in files])

    print_table(
        ["File", "Ours", f"transformers at {TINY_SIDE}", f"transformers at {SIDE}"],
        (
            [
                kind,
                per_file(partial(ours.encode, [file] * FILES)),
                *(per_file(partial(encode, [file] * FILES, side)) for side in (TINY_SIDE, SIDE)),
            ]
            for kind, file in samples().items()
        ),
    )
    squares = [decode_square(file, SIDE) for file in [*samples().values(), *digits()[0][:FILES]]]
    cosines = (vectors(squares) * [ours.vector(square) for square in squares]).sum(axis=1)
    click.echo(f"The lowest cosine between our vector and theirs is {cosines.min():.3f}.")


def digits() -> tuple[list[bytes], list[int]]:
    examples = bundled_examples()
    return [read_data_uri(item, 10**6) for item in examples.items], list(map(int, examples.labels))


def disguised(file: bytes, random: np.random.Generator) -> bytes:
    """As in a photograph, size, place and colour say nothing of the class."""
    size = int(random.integers(56, 90))
    canvas = Image.new("L", (112, 112), 255)
    place = tuple(random.integers(112 - size, size=2).tolist())
    canvas.paste(Image.open(BytesIO(file)).resize((size, size)), place)
    ink, paper = (tuple(random.integers(low, low + 100, 3).tolist()) for low in (0, 156))
    return saved(ImageOps.colorize(canvas, ink, paper), "PNG")


def samples() -> dict[str, bytes]:
    photo = Image.fromarray(load_sample_images().images[0])
    return {
        "64 x 64 PNG": digits()[0][0],
        "640 x 427 JPEG": saved(photo, "JPEG", quality=90),
        "4000 x 3000 JPEG": saved(photo.resize((4000, 3000)), "JPEG", quality=90),
        "1920 x 1080 PNG": saved(photo.resize((1920, 1080)), "PNG"),
    }


def saved(image: Image.Image, file_format: str, **options: int) -> bytes:
    file = BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def time_fetching(file: bytes) -> str:
    """The processor time includes the server's."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            time.sleep(LATENCY_SECONDS)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(file)

        def log_message(self, *_arguments: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(FILES)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        fetcher = Fetcher(Session(f"http://127.0.0.1:{server.server_port}", "token"), Settings())
        fetch = partial(fetcher.fetch_all, [(1, "/data/upload/1/file")] * FILES)
        assert fetch() == [file] * FILES
        result = per_file(fetch)
        server.shutdown()
    return result


def per_file(work: Callable[[], object]) -> str:
    wall, processor = wall_and_processor_seconds(work)
    return " / ".join(f"{1000 * each / FILES:.1f}" for each in (processor, wall))


if __name__ == "__main__":
    main()
