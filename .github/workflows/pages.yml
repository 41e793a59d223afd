name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: write # for the colab branch
    env:
      BOOK_REPOSITORY: ${{ github.repository }}
      BOOK_COMMIT: ${{ github.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Build the site, the worksheets and the PDF
        run: |
          make course
          cp _build/topic-models-from-scratch.pdf _build/html/
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html
      - name: Replace the colab branch with notebooks that install the package
        working-directory: _build/colab
        env:
          TOKEN: ${{ github.token }}
        run: |
          git init --quiet --initial-branch colab
          git add .
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --quiet --message "Notebooks for Colab, from $BOOK_COMMIT"
          git push --force "https://x-access-token:$TOKEN@github.com/$BOOK_REPOSITORY" colab

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
