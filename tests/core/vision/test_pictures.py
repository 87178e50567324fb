"""The ways to give a picture, and what is refused. Sizes are compared with Pillow's."""

import base64
import io
import json
import struct

import pytest
from PIL import Image, ImageOps

import tokplay
from tests.support.processors import model_files, picture, says, write_model
from tokplay_core.api.tokenizer import Tokenizer
from tokplay_core.chat.messages import read_conversation
from tokplay_core.codec import Codec
from tokplay_core.errors import TokplayError
from tokplay_core.formats.dropped import read_dropped
from tokplay_core.vision.headers import read_size

FORMATS = [
    ("PNG", {}),
    ("JPEG", {}),
    ("JPEG", {"progressive": True, "icc_profile": bytes(70_000)}),
    ("WEBP", {}),
    ("WEBP", {"lossless": True}),
    ("GIF", {}),
    ("BMP", {}),
    ("TIFF", {}),
    ("AVIF", {"speed": 10}),
]


def saved(kind="PNG", size=(300, 170), orientation=None, **options):
    if orientation:
        options["exif"] = Image.Exif()
        options["exif"][274] = orientation
    file = io.BytesIO()
    Image.new("RGB", size).save(file, kind, **options)
    return file.getvalue()


def dropped(family, changes=()):
    files = {name: data for name, data in (model_files(family) | dict(changes)).items() if data}
    return Tokenizer(Codec(read_dropped(files)))


@pytest.fixture(scope="module")
def qwen():
    return dropped("qwen2.5-vl")


@pytest.mark.parametrize("orientation", [None, 3, 6, 7])
@pytest.mark.parametrize(("kind", "options"), FORMATS)
def test_a_header_gives_the_upright_size(kind, options, orientation):
    data = saved(kind, orientation=orientation, **options)
    assert read_size(io.BytesIO(data)) == ImageOps.exif_transpose(Image.open(io.BytesIO(data))).size


@pytest.mark.parametrize(("kind", "options"), FORMATS)
def test_a_cut_off_header_is_refused_and_never_misread(kind, options):
    data = saved(kind, orientation=6, **options)
    whole, refused = read_size(io.BytesIO(data)), 0
    for length in range(min(len(data), 700)):
        try:
            assert read_size(io.BytesIO(data[:length])) == whole, length
        except TokplayError:
            refused += 1
    assert refused >= 10


def test_every_way_to_give_a_picture(qwen, tmp_path, monkeypatch):
    data, path = saved(), tmp_path / "a b.png"
    path.write_bytes(data)
    monkeypatch.chdir(tmp_path)
    encoded = base64.b64encode(data).decode()
    url = f"data:image/png;base64,{encoded}"
    sources = [path, "a b.png", path.as_uri(), url, encoded, data, Image.open(path)]
    parts = [
        *({"type": "image", "image": source} for source in sources),
        {"type": "image", "image": {"bytes": data, "path": "elsewhere.png"}, "text": None},
        {"type": "image", "path": str(path)},
        {"type": "image", "url": url},
        {"type": "image_url", "image_url": {"url": url}},
        {"type": "image", "source": {"type": "base64", "data": encoded}},
        {"type": "image", "url": "https://example.com/a.png", "width": 300.0, "height": "170"},
        {"image": "a b.png"},
    ]
    expected = qwen.chat([says("user", picture(300, 170), "Hi")])
    assert expected["image_tokens"] == [11 * 6]
    text = {"type": "text", "text": "Hi", "image": None}
    for part in parts:
        assert qwen.chat([says("user", part, text)]) == expected, part


@pytest.mark.parametrize(
    "row",
    [
        {"messages": [says("user", {"type": "image"}, "Hi")], "images": [picture(300, 170)]},
        {"messages": [{"role": "user", "content": "Hi"}], "image": saved()},
        {"conversations": [{"from": "human", "value": "<image>Hi"}], "images": [saved()]},
    ],
)
def test_a_rows_images_go_to_their_places(qwen, row):
    messages = read_conversation(row)[0].messages
    assert qwen.chat(messages) == qwen.chat([says("user", picture(300, 170), "Hi")])


def test_a_row_with_too_few_images_or_a_video():
    messages = [{"role": "user", "content": "<image><image>"}]
    with pytest.raises(TokplayError, match=r'places for 2 picture.*"images" has 1'):
        read_conversation({"messages": messages, "images": ["a.png"]})
    with pytest.raises(TokplayError, match="holds video"):
        read_conversation({"messages": messages, "videos": ["a.mp4"]})


ENORMOUS = saved()[:16] + struct.pack(">II", 90_000, 90_000) + saved()[24:]


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"type": "image"}, "Picture 2, in message 1.*size is unknown"),
        ({"type": "image_url", "image_url": {"url": "https://example.com/a"}}, "never fetches"),
        ({"type": "image", "path": "missing.png"}, "no file missing.png"),
        ({"type": "image", "image": saved()[:20]}, "PNG header is damaged"),
        ({"type": "image", "image": b"<html>"}, "none of PNG"),
        ({"type": "image", "image": ENORMOUS}, "90,000 × 90,000 pixels, and the limit"),
        ({"type": "image", "width": 5}, '"height" must be a whole number'),
        (picture(-1, 5), '"width" must be a whole number'),
        ({"type": "video", "video": "a.mp4"}, "holds video"),
        ({"type": "input_audio", "input_audio": {}}, "holds audio"),
        ({"type": "text", "text": "<|image_pad|>"}, r"1 picture\(s\), and its prompt has 2"),
    ],
)
def test_what_cannot_be_counted_is_refused(qwen, part, message):
    with pytest.raises(TokplayError, match=message):
        qwen.chat([says("user", picture(9, 9), part)])


def test_a_placeholder_alone_is_never_counted(qwen):
    with pytest.raises(TokplayError, match=r"0 picture\(s\), and its prompt has 1"):
        qwen.chat([{"role": "user", "content": "<|image_pad|>Hi"}])


def test_a_fixed_count_needs_no_size():
    gemma = dropped("gemma-3")
    remote = [says("user", {"type": "image", "url": "https://example.com/a.png"})]
    assert gemma.chat(remote) == gemma.chat([says("user", picture(640, 480))])
    with pytest.raises(TokplayError, match="never fetches"):
        gemma.chat(remote, do_pan_and_scan=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"preprocessor_config.json": None}, "preprocessor_config.json, which did not come"),
        ({"processor_config.json": None}, "image_seq_len in processor_config.json"),
        ({"processor_config.json": b'{"image_seq_len": 0}'}, "must be a whole number"),
        ({"processor_config.json": b'{"image_seq_len": 2e9}'}, "the limit is 500,000"),
        ({"processor_config.json": b'{"image_seq'}, "cut off"),
        ({"processor_config.json": b'{"processor_class": "Llama4Processor"}'}, "no rule for how"),
    ],
)
def test_missing_or_broken_config_files_refuse_only_pictures(changes, message):
    tokenizer = dropped("smolvlm2", changes)
    assert "Hi" in tokenizer.chat([says("user", "Hi")])["text"]
    with pytest.raises(TokplayError, match=message):
        tokenizer.chat([says("user", picture(640, 480))])


def test_a_text_model_refuses_a_picture():
    with pytest.raises(TokplayError, match="no rule for pictures"):
        tokplay.load("smollm2").chat([says("user", picture(640, 480))])


def test_a_drop_and_a_folder_agree_and_use_the_processors_template(tmp_path):
    template = model_files("llava-next")["chat_template.jinja"].decode()
    config = json.loads(model_files("llava-next")["tokenizer_config.json"])
    changes = {
        "chat_template.jinja": None,
        "chat_template.json": json.dumps({"chat_template": template}).encode(),
        "tokenizer_config.json": json.dumps({**config, "chat_template": "{{ 'text' }}"}).encode(),
    }
    messages = [says("user", picture(640, 480), "Hi")]
    folder = tokplay.load(write_model(tmp_path, "llava-next", changes))
    expected = dropped("llava-next").chat(messages)
    assert folder.chat(messages) == dropped("llava-next", changes).chat(messages) == expected
    assert folder.chat([says("user", "Hi")])["text"] == "text"


@pytest.mark.parametrize("family", ["gemma-3", "idefics3", "llava-1.5", "pixtral"])
def test_only_the_answers_text_is_trained_on(family):
    tokenizer = dropped(family)
    messages = [says("user", picture(640, 480), "Hi"), says("assistant", "A", picture(90, 70), "B")]
    chat = tokenizer.chat(messages, return_assistant_tokens_mask=True)
    trained = tokenizer.decode(label for label in chat["labels"] if label >= 0)
    assert trained.replace("\n", "").strip() in (
        "AB</s>",
        "AB<end_of_turn>",
        "AB<end_of_utterance>",
    )
    assert "warnings" not in chat


def test_more_pictures_than_a_prompt_can_hold(qwen):
    with pytest.raises(TokplayError, match="Use fewer or smaller pictures"):
        qwen.chat([says("user", *[picture(4000, 3000)] * 5000)])
