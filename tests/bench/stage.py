"""The sites, the peers and the texts on one local server, and fresh pages to run them in."""

import json
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import tokplay
from tests.bench import texts
from tests.support.server import StaticServer
from tests.support.vocabularies import tokenizer_json

NODE_MODULES = Path(__file__).parents[2] / "node_modules"
PEERS = ["@huggingface/tokenizers", "gpt-tokenizer", "kitoken", "js-tiktoken", "pyodide"]
# Each name, and the family whose tokenizer.json holds its vocabulary.
TOKENIZERS = {
    "gpt2": "gpt2",
    "o200k": "gpt-oss",
    "llama3": "llama3",
    "gemma2": "gemma2",
    "bert": "bert",
    "t5": "t5",
}


class Stage:
    def __init__(self, folder, browser, english_file, tokenizers, repeats):
        self.folder = folder
        self.tokenizers = tokenizers
        self.repeats = repeats
        self.browser = browser
        self._english_file = english_file
        self._copy_peers()
        self._server = StaticServer(folder)
        self.url = self._server.url

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.stop()

    @cached_property
    def english(self):
        return texts.english(self._english_file)

    @cached_property
    def default_site(self):
        """What `tokplay build` makes when it is given nothing."""
        tokplay.build([], output=self.folder / "default")
        return f"{self.url}default/"

    @cached_property
    def families_site(self):
        """A site of the chosen tokenizers. Beside it go their JSON files, for the peer."""
        sources = []
        for name in self.tokenizers:
            file = tokenizer_json(TOKENIZERS[name])
            (self.folder / f"{name}.json").write_bytes(file.read_bytes())
            sources.append(f"{name}={'tiktoken:o200k_base' if name == 'o200k' else file}")
        tokplay.build(sources, output=self.folder / "families")
        return f"{self.url}families/"

    @contextmanager
    def page(self, url=None):
        """A page with empty caches. With no URL, one that has web/harness.js as `bench`."""
        context = self.browser.new_context(viewport={"width": 1280, "height": 800})
        try:
            page = context.new_page()
            page.set_default_timeout(120_000)
            if url is None:
                page.goto(f"{self.url}web/index.html")
                page.evaluate("async () => { window.bench = await import('./harness.js') }")
            elif url:
                page.goto(url)
            yield page
        finally:
            context.close()

    def peer_versions(self):
        packages = [
            json.loads((NODE_MODULES / name / "package.json").read_bytes()) for name in PEERS
        ]
        return ", ".join(f"{package['name']} {package['version']}" for package in packages)

    def _copy_peers(self):
        (self.folder / "web").symlink_to(Path(__file__).parent / "web")
        (self.folder / "node_modules").symlink_to(NODE_MODULES)
        # js-tiktoken imports one CommonJS package by name, which a browser cannot do.
        [chunk] = (NODE_MODULES / "js-tiktoken/dist").glob("chunk-*.js")
        base64 = (NODE_MODULES / "base64-js/index.js").read_text()
        inlined = f"const base64 = {{}}; ((exports) => {{ {base64} }})(base64);"
        source = chunk.read_text().replace("import base64 from 'base64-js';", inlined)
        (self.folder / "js-tiktoken.js").write_text(source)
