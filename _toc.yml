format: jb-book
root: book/intro
parts:
  - caption: Geometry
    numbered: 2
    chapters:
      - file: book/01-vectors
      - file: book/02-lsa
  - caption: Probability
    numbered: 2
    chapters:
      - file: book/03-plsa
      - file: book/04-dirichlet
      - file: book/05-gibbs
      - file: book/06-dmr
  - caption: Other routes to topics
    numbered: 2
    chapters:
      - file: book/07-nmf
      - file: book/08-kmeans
      - file: book/09-ldavis
  - caption: Evidence
    numbered: 2
    chapters:
      - file: book/10-evaluation
      - file: book/11-effects
  - caption: Scale and meaning
    numbered: 2
    chapters:
      - file: book/12-scaling
      - file: book/13-embeddings
  - caption: In practice
    numbered: 2
    chapters:
      - file: book/14-own-corpus
  - caption: Appendices
    chapters:
      - file: book/appendix/models
      - file: book/appendix/notation
      - file: book/appendix/maths
      - file: book/appendix/glossary
      - file: book/appendix/data
      - file: book/appendix/bibliography
      - file: book/appendix/teaching
      - file: book/appendix/terms
  - caption: Reference
    chapters:
      - file: book/reference/guide
      - file: book/reference/files
      - file: book/reference/cli
      - file: book/reference/api
      - file: book/reference/format
      - file: book/reference/benchmarks
