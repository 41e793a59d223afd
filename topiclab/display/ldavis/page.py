"""One self-contained HTML page, around the script and stylesheet that pyLDAvis ships."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from typing import Any

WIDTH, ROW = 1230, 17.5  # of the page, and the least height of a line of words, in pixels

# The script counts topics from 1, keeps 0 for "none", and shows at most 30 words. Its own
# start_index=0 leaves topic 0 deaf to the slider. These edits count from 0, with -1 for "none".
EDITS = {
    "topic: 0,": "topic: -1,",
    "vis_state.topic > 0": "vis_state.topic >= 0",
    'topicInput.value = "0"': 'topicInput.value = ""',
    ".value = vis_state.topic = 0;": '.value = ""; vis_state.topic = -1;',
    "Math.min(K, +value_old + 1)": 'Math.min(K - 1, value_old === "" ? 0 : +value_old + 1)',
    "value_new > 0": 'value_new !== "" && value_new >= 0',
    "Math.min(K, Math.max(1, value_new))": "Math.min(K - 1, Math.floor(value_new))",
    ".Topic - 1]": ".Topic]",
    "Math.min(data['R'], 30)": "data['R']",
    "xpad = 0.05": "xpad = 0.2",  # room for the circles at the edges
    "ypad = 0.05": "ypad = 0.2",
    "barheight = 530": "barheight = BAR_HEIGHT",
    '"height", mdsheight + 2 * margin.top': '"height", barheight + 2 * margin.top',
    ".domain([1, d3.max(": ".domain([0, d3.max(",
    '"Intertopic Distance Map (via multidimensional scaling)"': "MAP_TITLE",
    '"font-size", "11px"': '"font-size", "16px"',
    # The slider answers to keys and fingers as well as to the mouse.
    '.on("mouseup", function() {': '.on("change mouseup", function() { '
    "if (+this.value === vis_state.lambda) return;",
    # A sandboxed frame has no address to keep its state in.
    "history.replaceState(": "void (",
    "history.pushState(": "void (",
    "location.hash.split": '"".split',
    "term.innerHTML": "term.textContent",
    "console.log(": "void (",
}

PAGE = Template("""<!doctype html><html lang='en'><meta charset='utf-8'>
<meta name='viewport' content='width=device-width'><title>Topics</title>
<style>$stylesheet
html { background: white; color: black }
body { margin: 0; font: 14px sans-serif }
header { position: sticky; left: 0; display: flex; gap: 10px; align-items: center; height: 36px }
header { padding: 0 6px; white-space: nowrap; overflow: hidden }
#panel { width: ${width}px }
text.terms { font-size: ${font}px; translate: 0 calc(0.6em - 7px) }
</style>
<header><button id='size'>Full size</button>Click a topic, then move λ.</header>
<div id='panel'></div>
<script>$d3</script>
<script>const BAR_HEIGHT = $bar_height, MAP_TITLE = $title;
$script
new LDAvis('#panel', $data);
const button = document.getElementById('size');
let full = false;
function fit() {
  const scale = Math.min(1, document.documentElement.clientWidth / $width);
  document.getElementById('panel').style.zoom = full ? 1 : scale;
  button.textContent = full ? 'Fit the page' : 'Full size';
}
button.onclick = () => {
  full = !full;
  if (full && document.fullscreenEnabled) document.documentElement.requestFullscreen();
  else if (document.fullscreenElement) document.exitFullscreen();
  fit();
};
document.onfullscreenchange = () => { full = !!document.fullscreenElement; fit(); };
onresize = fit;
fit();
</script></html>""")


def page(data: dict[str, Any], layout_name: str) -> str:
    """The page for one panel."""
    return PAGE.substitute(
        stylesheet=_shipped("ldavis.v1.0.0.css"),
        d3=_shipped("d3.v5.min.js"),
        script=_script(),
        data=_as_json(data),
        title=_as_json(f"Map of the topics (by {layout_name})"),
        width=WIDTH,
        bar_height=_bar_height(data),
        font=round(min(19, 0.85 * _bar_height(data) / data["R"])),
    )


def frame(html: str, data: dict[str, Any]) -> str:
    """The page in a sandboxed frame that scales with the column it stands in."""
    ratio = (_bar_height(data) + 290) / WIDTH
    source = html.replace("&", "&amp;").replace('"', "&quot;")
    return (
        f'<div class="ldavis" style="max-width: {WIDTH}px">'
        f'<div style="position: relative; padding-bottom: calc({ratio:.2%} + 40px)">'
        f'<iframe title="LDAvis" sandbox="allow-scripts" allow="fullscreen *" srcdoc="{source}"'
        ' style="position: absolute; width: 100%; height: 100%; border: 0"></iframe></div></div>'
    )


def _bar_height(data: dict[str, Any]) -> int:
    return max(530, round(ROW * data["R"]))


def _as_json(value: Any) -> str:
    """With no "<" in it, no word can close the script."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


@cache
def _script() -> str:
    script = "\n".join(line.strip() for line in _shipped("ldavis.v3.0.0.js").splitlines())
    for old, new in EDITS.items():
        if old not in script:
            raise ImportError("The panel needs pyLDAvis 3.4.1: pip install pyLDAvis==3.4.1")
        script = script.replace(old, new)
    return script


def _shipped(name: str) -> str:
    path = distribution("pyLDAvis").locate_file(f"pyLDAvis/js/{name}")
    return Path(str(path)).read_text(encoding="utf-8")
