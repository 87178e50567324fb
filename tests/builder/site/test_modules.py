"""Reading and joining ES modules. Node.js says what they really mean."""

import json
import subprocess

import pytest

from tests.support.programs import program
from tokplay.site.bundles import classic_script, self_contained
from tokplay.site.modules import ModuleError, parse
from tokplay.support.assets import asset_dir, read_tree

AWKWARD = {
    "main.js": r"""
import { half as third, quoted } from "./lib/parts.js";
import * as all from "./lib/parts.js";
import "./lib/effect.js";
export { quoted as again, default_ } from "./lib/parts.js";
const template = `a
// kept
import { no } from "./missing.js";
/** kept */ ${{ a: `${"}"}/*` }.a} \` $`;
const names = { import: 1, export: 2 };
const marks = [/["'`]\/[/]/.source, 6 / 3 / 2, (4) / 2, names.import /* gone */ / 1, "é😀//"];
export function run() {
  console.log(JSON.stringify([template, marks, third(3), quoted, Object.keys(all).sort(), seen]));
}
""",
    "lib/parts.js": """
/** import { no } from "./missing.js"; it's a comment */
export const quoted = 'export const x = "1";';
const default_ = 1;
export async function* each() {}
export function half(n) {
  return /^\\d/.test(n) ? n / 2 : 0; // it's half
}
export {
  default_,
};
""",
    "lib/effect.js": "globalThis.seen = true;\nexport {};",
}


def node(*arguments, script=None, folder=None):
    command = [program("node"), "--no-warnings", *arguments]
    done = subprocess.run(command, input=script, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def joined(sources):
    return classic_script("main.js", "run()", lambda path: parse(path, sources[path]))


def test_joined_modules_do_what_they_do_apart(tmp_path):
    (tmp_path / "lib").mkdir()
    for path, source in {**AWKWARD, "package.json": '{"type": "module"}'}.items():
        (tmp_path / path).write_text(source, "utf-8")
    as_module = "--input-type=module"
    apart = node(as_module, script='(await import("./main.js")).run()', folder=tmp_path)
    assert "// kept" in apart[0]
    assert joined(AWKWARD).isascii()
    assert "gone" not in joined(AWKWARD)
    assert node(script=joined(AWKWARD)) == apart
    assert node(as_module, script=self_contained("main.js", AWKWARD) + "\nrun()") == apart


def test_the_imports_of_every_script_are_those_that_node_finds():
    sources = {path: data.decode() for path, data in read_tree(asset_dir("js"), "*.js").items()}
    modules = [parse(path, source) for path, source in sources.items()]
    texts = [[module.source, module.redirected(lambda path: path)] for module in modules]
    script = f"""const {{ SourceTextModule }} = require("vm");
        const imports = (source) => new SourceTextModule(source).dependencySpecifiers;
        console.log(JSON.stringify({json.dumps(texts)}.map((pair) => pair.map(imports))));"""
    found = node("--experimental-vm-modules", script=script)
    for module, (before, after) in zip(modules, found, strict=True):
        assert after == list(dict.fromkeys(module.imports)), module.path
        assert len(before) == len(after)
        assert {part.target for part in module.parts} <= {None, *sources}, module.path


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("export let count = 0;", "main.js:2: .*does not support.*export let"),
        ("export default 1;", "does not support"),
        ("export const { a } = b;", "does not support"),
        ('import a from "./a.js";', "does not support"),
        ('import { a } from "package";', "does not support"),
        ("import(`./${name}.js`);", "does not support"),
        ("import.meta.url;", "does not support"),
        ('import("./a.js");', "classic script"),
        ('import "./main.js";', "import each other"),
        ('import { b } from "./a.js";', "No such export"),
        ("const a = `open;", "never ends"),
        ("if (a) /'/.test(b);", "never ends"),
        ("}", "closes nothing"),
    ],
)
def test_what_is_not_understood_is_refused(source, message):
    with pytest.raises(ModuleError, match=message):
        joined({"main.js": f"\n{source}\n", "a.js": "export const a = 1, b = 2;"})
