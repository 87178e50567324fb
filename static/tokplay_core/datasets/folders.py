"""Which files of a folder are a dataset, and the split that each belongs to."""

from __future__ import annotations

import re
from collections.abc import Mapping

_PACKED = r"(\.(gz|zst|zstd|bz2|xz))?"
_DATA = re.compile(
    r"(?s)(.*\.(jsonl|ndjson|json|csv|tsv|parquet|arrow)"
    rf"|(.*[./])?(train|valid|validation|dev|test)\.txt){_PACKED}"
)
# What the hub, `save_to_disk` and git keep beside the data.
_HOUSEKEEPING = re.compile(
    r"(?s)(.*/)?(\..*|__macosx/.*|(readme|licen[cs]e)(\.(md|txt|rst))?|cache-\w+\.arrow"
    r"|(state|dataset_dict|dataset_infos?)\.json)"
)
_MEDIA = re.compile(
    r"(?s).*\.(png|jpe?g|gif|webp|bmp|tiff?|mp[34]|wav|flac|ogg|avi|mov|pdf|zip|tar|tar\.gz|np[yz])"
)
_PROJECT_JSON = re.compile(r"(.*/)?(package(-lock)?|\w*config)\.json")
_SPLIT = re.compile(
    r"(?<![a-z])(train(?:ing)?|valid(?:ation)?|val|dev|test(?:ing)?|eval(?:uation)?)(?![a-z])"
    r"(?:_[a-z]+(?=-\d{5}-of-))?"
)
_DATA_TO_OTHER = 10


def is_data(path: str) -> bool:
    return bool(_DATA.fullmatch(path.lower())) and not is_housekeeping(path)


def is_housekeeping(path: str) -> bool:
    return bool(_HOUSEKEEPING.fullmatch(path.lower()))


def other_files(sizes: Mapping[str, int]) -> list[str]:
    """Those that may hold text, but are neither data nor what usually comes with data."""
    return [
        path
        for path in sizes
        if _PROJECT_JSON.fullmatch(path.lower())
        or not (is_data(path) or is_housekeeping(path) or _MEDIA.fullmatch(path.lower()))
    ]


def dataset_files(sizes: Mapping[str, int]) -> list[str]:
    """The data files, if they are nearly all that the folder holds. Paths start inside it.

    >>> dataset_files({"README.md": 900, "data/train.jsonl": 50})
    ['data/train.jsonl']
    >>> dataset_files({"main.py": 900, "data/train.jsonl": 50})
    []
    """
    others = set(other_files(sizes))
    data = [path for path in sizes if is_data(path) and path not in others]
    is_dataset = sum(map(sizes.__getitem__, data)) >= _DATA_TO_OTHER * sum(
        map(sizes.__getitem__, others)
    )
    return data if is_dataset else []


def split_of(path: str, all_paths: Mapping[str, int] | None = None) -> str:
    """By the words that the hub knows, or by the folder that `save_to_disk` made. "" if none.

    >>> split_of("data/test_sft-00000-of-00001.parquet"), split_of("train/a.csv")
    ('test_sft', 'train')
    """
    *folders, name = path.split("/")
    if folders and all_paths and "/".join([*folders[:-1], "dataset_dict.json"]) in all_paths:
        return folders[-1]
    found = (_SPLIT.search(part.lower()) for part in (name, *reversed(folders)))
    return next((each[0] for each in found if each), "")
