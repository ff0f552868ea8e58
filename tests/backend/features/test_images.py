"""Decoding, and both encoders. The model is the real one."""

import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from sklearn.datasets import load_sample_images
from sklearn.neighbors import KNeighborsClassifier

from label_ranker.base.settings import Settings
from label_ranker.features.images import Encoders
from label_ranker.features.images.decoding import decode_square
from label_ranker.features.images.descriptor import ImageDescriptor
from label_ranker.features.images.model import SIDE, TINY_SIDE
from label_ranker.media.failures import Unreadable
from label_ranker.media.local_files import read_data_uri
from label_ranker.options.table import Options
from tests.support.examples import images
from tests.support.matrices import matrix_of

PHOTOS = [Path(name).read_bytes() for name in load_sample_images().filenames]
# The start of transformers' unit vector for the first photo, from the same pixels.
REFERENCE = np.ravel(
    [
        [-0.056, -0.007, -0.035, -0.098, -0.069, -0.036, -0.061, -0.038],
        [-0.034, -0.047, -0.093, 0.094, -0.013, -0.112, 0.036, -0.011],
        [0.027, -0.062, 0.015, -0.021, 0.025, 0.057, 0.048, -0.004],
    ]
)
GREY = np.full((32, 32), 255, np.uint8)
GREY[:16, :8], GREY[16:, 16:] = 0, 102


def saved(image, file_format="PNG", **options):
    file = BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


@pytest.fixture(scope="module")
def model():
    encoder, note = Encoders(Settings.model_fields["image_model"].default).choose(Options())
    assert note is None
    return encoder


@pytest.fixture(params=["descriptor", "model"])
def encoder(request):
    return request.getfixturevalue("model") if request.param == "model" else ImageDescriptor()


def one_picture_in_many_forms():
    grey, black = Image.fromarray(GREY), Image.new("RGBA", GREY.shape)
    black.putalpha(ImageOps.invert(grey))
    palette = grey.convert("P")
    palette.putpalette([value for level in [*range(255), 0] for value in [level] * 3])
    return {
        **{name: saved(grey.convert("RGB"), name) for name in ("WEBP", "GIF", "BMP", "AVIF")},
        "CMYK": saved(grey.convert("CMYK"), "JPEG", quality=95),
        "large JPEG": saved(grey.resize((2048, 1024), Image.Resampling.NEAREST), "JPEG"),
        "16 bits": saved(Image.fromarray(GREY.astype(np.uint16) * 257)),
        "12 of 16 bits": saved(Image.fromarray((GREY * np.uint16(16)).astype(">u2")), "TIFF"),
        "floats": saved(Image.fromarray(GREY / np.float32(255)), "TIFF"),
        "transparent": saved(black),
        "grey and transparent": saved(black.convert("LA")),
        "palette": saved(palette, transparency=255),
        "tiny": saved(grey.resize((8, 8), Image.Resampling.NEAREST)),
    }


FORMS = one_picture_in_many_forms()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_looks_the_same(form):
    pixels = decode_square(FORMS[form], 32)
    assert pixels.shape == (32, 32, 3)
    assert abs(pixels - GREY[..., None].astype(int)).mean() < 10


@pytest.mark.parametrize("file_format", ["JPEG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_as_its_camera_says(orientation, file_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    file = saved(Image.fromarray(GREY), file_format, exif=exif)
    upright = ImageOps.exif_transpose(Image.open(BytesIO(file)))
    assert (decode_square(file, 32)[..., 0] == np.asarray(upright)).all()


@pytest.mark.parametrize("side", [8_100, 20_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    header = bytearray(saved(Image.new("RGB", (1, 1)), "BMP"))
    header[18:26] = side.to_bytes(4, "little") * 2
    assert "over 65 million pixels" in str(decode_square(bytes(header), 32))


def test_a_bad_file_spoils_only_itself(encoder):
    postscript = saved(Image.fromarray(GREY), "EPS")
    good, cut, *others = encoder.encode([PHOTOS[0], PHOTOS[0][:9000], b"", b"<html>", postscript])
    assert [good] == encoder.encode(PHOTOS[:1])
    assert all(isinstance(each, Unreadable) for each in [cut, *others])
    assert "cut short" in str(cut)
    assert all("not a JPEG" in str(each) for each in others)


@pytest.mark.parametrize("files", [PHOTOS, PHOTOS[:1], [saved(Image.new("L", (1, 1)))] * 3])
def test_rows_have_unit_length_even_in_a_pool_of_one_image(encoder, files):
    rows = matrix_of(encoder, encoder.encode(files))
    assert (len(rows), rows.dtype) == (len(files), np.float32)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)


def test_like_digits_are_neighbours(encoder):
    examples = images(120)
    X = matrix_of(encoder, encoder.encode([read_data_uri(item, 10_000) for item in examples.items]))
    nearest = KNeighborsClassifier(1).fit(X[:80], examples.labels[:80])
    assert nearest.score(X[80:], examples.labels[80:]) > 0.75


def test_the_model_agrees_with_transformers(model):
    ours = model.vector(decode_square(PHOTOS[0], TINY_SIDE))[: len(REFERENCE)]
    assert np.linalg.norm(ours - REFERENCE) < 0.25 * np.linalg.norm(REFERENCE)


@pytest.mark.parametrize(("size", "side"), [((64, 64), TINY_SIDE), ((65, 64), SIDE)])
def test_only_tiny_images_are_seen_at_half_the_side(model, size, side):
    file = saved(Image.open(BytesIO(PHOTOS[0])).resize(size))
    expected = model.vector(decode_square(file, side)).astype(np.float16).tobytes()
    assert model.encode([file])[0].startswith(expected)


def test_the_model_knows_a_scene_upside_down_in_grey(model):
    changed = [saved(ImageOps.flip(Image.open(BytesIO(file)).convert("L"))) for file in PHOTOS]
    rows = matrix_of(model, model.encode(PHOTOS + changed))
    assert (rows[2:] @ rows[:2].T).argmax(axis=1).tolist() == [0, 1]


def test_without_the_model_the_note_names_the_setting(tmp_path):
    encoder, note = Encoders(str(tmp_path)).choose(Options())
    assert isinstance(encoder, ImageDescriptor)
    assert "LABEL_RANKER_IMAGE_MODEL" in note


def test_without_the_extra_the_note_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    for module in ("images.model", "images.graph"):
        monkeypatch.delitem(sys.modules, f"label_ranker.features.{module}")
    encoder, note = Encoders(Settings().image_model).choose(Options())
    assert isinstance(encoder, ImageDescriptor)
    assert "label-ranker[images]" in note
