"""`make course`: write the worksheets, the nbgrader folder and the PDF, from the built site."""

import argparse
import sys

from course.browser import MISSING, chromium, find_chromium
from course.chapters import ROOT
from course.launch import published_at, write_colab
from course.pdf import write_pdf
from course.worksheets import write_nbgrader, write_worksheets

BUILD = ROOT / "_build"

parser = argparse.ArgumentParser(prog="python -m course", description=__doc__)
parser.add_argument(
    "--written-points", type=float, default=0, help="for each written answer, marked by hand"
)
options = parser.parse_args()

write_worksheets(BUILD / "worksheets")
write_nbgrader(BUILD / "nbgrader", options.written_points)
print(f"Worksheets: {BUILD / 'worksheets'}\nnbgrader:   {BUILD / 'nbgrader'}")
if place := published_at():
    write_colab(BUILD / "colab", *place)

if not (BUILD / "html/index.html").exists():
    sys.exit("The PDF is printed from the site. Run `jupyter-book build .` first.")
if not find_chromium():
    sys.exit(f"No PDF was made. {MISSING}")
with chromium() as browser:
    write_pdf(browser, BUILD / "html", BUILD / "topic-models-from-scratch.pdf")
print(f"PDF:        {BUILD / 'topic-models-from-scratch.pdf'}")
