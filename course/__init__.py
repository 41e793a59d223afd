"""What is made from the chapters: worksheets, an nbgrader course, the site's links, and a PDF."""
