title: "spacy_arhybrid: rebuild and evaluate the shipped models"
description: >-
  `evaluate` works with no download. For the rest, fetch the public corpora with
  `spacy project assets`, or name a directory that already holds them.

# Set a path with its environment variable, which takes any value. `--vars.NAME VALUE` works too, but
# spaCy cannot interpolate a backslash, a dollar sign or a double quote: write C:/data on Windows.
# A command that uses a path variable runs through scripts/run_step.py, which expands
# {env:NAME:DEFAULT}, and has that whole argument in double quotes.
vars:
  # A directory with gum/, litbank/, gap/, winobias/ and names/, used before the downloads.
  corpora: "{env:ARHYBRID_CORPORA:}"
  # Where Debian's wordnet-base puts WordNet 3.0; any copy of its dict/ directory will do.
  wordnet: "{env:ARHYBRID_WORDNET:/usr/share/wordnet}"
  # For `lexicon`: the pipeline, by name or directory, whose word vectors are compacted.
  vectors: "{env:ARHYBRID_VECTORS:en_core_web_lg}"
  # For `teach`: a directory with nltk/ and manuals/, as docs/training.md describes.
  public_text: "{env:ARHYBRID_PUBLIC_TEXT:assets/downloads/text}"
  # For `prepare-neural` and `splits`: a directory of raw text, as scripts/neural/README.md describes.
  raw_text: "{env:ARHYBRID_RAW_TEXT:assets/downloads/raw-text}"
  gap_url: "https://raw.githubusercontent.com/google-research-datasets/gap-coreference/83135f26025cdd705c04f77e940d0c9201116b80"
  winobias_url: "https://raw.githubusercontent.com/uclanlp/corefBias/0bce984/WinoBias/wino/data"

# Archives and single files, because a git asset cannot be pinned to a commit and is deleted before
# each fetch. The archives have no checksum: their hosts do not promise the same bytes twice.
assets:
  - dest: "assets/downloads/gum.zip"
    url: "https://codeload.github.com/amir-zeldes/gum/zip/refs/tags/V11.1.0"
    description: "GUM 11.1 with OntoGUM (annotations CC BY 4.0)"
  - dest: "assets/downloads/litbank.zip"
    url: "https://codeload.github.com/dbamman/litbank/zip/3e50db0"
    description: "LitBank (CC BY 4.0)"
  - dest: "assets/corpora/gap/gap-development.tsv"
    url: "${vars.gap_url}/gap-development.tsv"
    checksum: "58a81a76c0a59f63fc1a40b37ef36eb8"
    description: "GAP, for training (Apache 2.0)"
  - dest: "assets/corpora/gap/gap-validation.tsv"
    url: "${vars.gap_url}/gap-validation.tsv"
    checksum: "67d0ac9a2a821a7af51b3ca72e5eacab"
    description: "GAP, for reporting (Apache 2.0)"
  - dest: "assets/corpora/winobias/pro_stereotyped_type1.txt.dev"
    url: "${vars.winobias_url}/pro_stereotyped_type1.txt.dev"
    checksum: "14c04d4c19be526e6e6999a9bd7c8cfd"
    description: "WinoBias, for reporting (MIT)"
  - dest: "assets/corpora/winobias/anti_stereotyped_type1.txt.dev"
    url: "${vars.winobias_url}/anti_stereotyped_type1.txt.dev"
    checksum: "2f6a4489d2cfe27cb737e6a514a57f47"
  - dest: "assets/corpora/winobias/pro_stereotyped_type2.txt.dev"
    url: "${vars.winobias_url}/pro_stereotyped_type2.txt.dev"
    checksum: "c20185a85b17130e36eca0241900766b"
  - dest: "assets/corpora/winobias/anti_stereotyped_type2.txt.dev"
    url: "${vars.winobias_url}/anti_stereotyped_type2.txt.dev"
    checksum: "7b6ae90cd7ae4c7d88f1916dd80cfaaf"
  - dest: "assets/downloads/namesbystate.zip"
    url: "https://www.ssa.gov/oact/babynames/state/namesbystate.zip"
    description: "US births by first name and sex, for `lexicon` (public domain)"
    extra: true

workflows:
  # Everything that needs only the assets.
  all:
    - convert
    - train
    - tables
    - evaluate
  neural:
    - prepare-neural
    - train-neural
    - tables
    - splits
  # Every file in spacy_arhybrid/data but format1.json, which must not change. A command reads the
  # output of those above it. `train-encoder` includes `train`.
  rebuild:
    - lexicon
    - convert
    - teach
    - train-encoder
    - prepare-neural
    - train-neural
    - tables
    - splits

# No command lists outputs: spaCy would then skip it when only the code has changed.
commands:
  - name: "lexicon"
    help: "Rebuild the lexicon, its word vectors and the taxonomy of nouns (needs the train extra, WordNet and en_core_web_lg)"
    script:
      - 'python scripts/run_step.py scripts/count_names.py assets/downloads/namesbystate.zip cache/first_names.tsv "--public=${vars.corpora}"'
      - 'python scripts/run_step.py -m spacy_arhybrid.training.lexicon cache/first_names.tsv "${vars.wordnet}" "${vars.vectors}" spacy_arhybrid/data'
      - 'python scripts/run_step.py -m spacy_arhybrid.training.taxonomy "${vars.wordnet}" spacy_arhybrid/data'

  - name: "convert"
    help: "Turn the public corpora into train, dev and test files in corpus/"
    script:
      - "python scripts/unpack_corpora.py assets/downloads assets/corpora"
      - 'python scripts/run_step.py -m spacy_arhybrid convert "--public=${vars.corpora}" --public=assets/corpora --litbank-splits assets/litbank-splits.tsv --output corpus --force'

  - name: "train"
    help: "Train the shipped weights and tables of the fast and barbu2002 presets, and the weights for I and you (needs the train extra)"
    script:
      - "python -m spacy_arhybrid train --shipped corpus --taught assets/distilled_ranker --output spacy_arhybrid/data --force --cache cache"
      - "python -m scripts.fit_participants corpus --output spacy_arhybrid/data --cache cache"
    deps:
      - "corpus/gum-train.jsonl"

  - name: "train-encoder"
    help: "Do what train does, and train encoder_resolver too (needs the train and encoder extras)"
    script:
      - "python -m spacy_arhybrid train --shipped corpus --taught assets/distilled_ranker --output spacy_arhybrid/data --force --cache cache --member encoder_resolver"
      - "python -m scripts.fit_participants corpus --output spacy_arhybrid/data --cache cache"
    deps:
      - "corpus/gum-train.jsonl"

  - name: "tables"
    help: "Fit the tables of the balanced and accurate presets on the dev sets (run it after train, whose description tables it copies)"
    script:
      - "python -m scripts.neural.tables small corpus spacy_arhybrid/data --cache cache"
      - "python -m scripts.neural.tables base corpus spacy_arhybrid/data --cache cache"
    deps:
      - "corpus/gum-dev.jsonl"

  - name: "splits"
    help: "Count selectional preferences and fit the split-antecedent model (run it after tables; needs ARHYBRID_CORPORA and the raw text)"
    script:
      - 'python scripts/run_step.py -m scripts.plurals.count_contexts "${vars.raw_text}" --output spacy_arhybrid/data/selectional.tsv.gz'
      - 'python scripts/run_step.py -m scripts.plurals.fit_splits "${vars.corpora}" "${vars.raw_text}" --output spacy_arhybrid/data/splits.json'

  - name: "prepare-neural"
    help: "Download the pretrained encoders, and convert the gold and the raw text for train-neural"
    script:
      - "python -m scripts.neural.prepare encoders cache"
      - 'python scripts/run_step.py -m scripts.neural.prepare gold "${vars.corpora}" corpus cache/neural'
      - 'python scripts/run_step.py -m scripts.neural.passages pronouns "${vars.raw_text}" cache/shards'
      - 'python scripts/run_step.py -m scripts.neural.passages roles "${vars.raw_text}" cache/shards'
    deps:
      - "corpus/gum-train.jsonl"

  - name: "train-neural"
    help: "Train both sizes of neural_resolver on a CPU (needs the encoder extra; about six hours)"
    script:
      - "python -m scripts.neural.train cache/roberta cache/neural cache/teacher.safetensors --lora-rank 32 --seconds 3600 --learning-rate 4e-4 --batch-words 700 --window-width 256"
      - "python -m scripts.neural.train cache/minilm cache/neural cache/small-gold.safetensors --seconds 3600 --learning-rate 3e-4 --batch-words 1500 --window-width 256"
      - "python -m scripts.neural.label_shards cache/roberta cache/teacher.safetensors cache/shards cache/neural"
      - "python -m scripts.neural.train cache/minilm cache/neural cache/small.safetensors --initial-weights cache/small-gold.safetensors --targets cache/neural/targets.npz --gold-pass-count 0.4 --temperature 0.75 --seconds 5700 --learning-rate 2.5e-4 --head-learning-rate 4e-4 --dropout 0 --batch-words 1600 --window-width 256"
      - 'python -m scripts.neural.label_shards cache/roberta cache/teacher.safetensors cache/shards cache/neural --pattern roles*.xz'
      - "python -m scripts.neural.train cache/roberta cache/neural cache/base.safetensors --initial-weights cache/teacher.safetensors --targets cache/neural/targets.npz --gold-pass-count 0.15 --seconds 2400 --learning-rate 1.5e-4 --head-learning-rate 1.5e-4 --dropout 0 --batch-words 700 --window-width 256"
      - "python -m scripts.neural.export cache/minilm cache/small.safetensors spacy_arhybrid/data --window 256 48 16"
      - "python -m scripts.neural.export cache/roberta cache/base.safetensors spacy_arhybrid/data --window 256 48 16"
    deps:
      - "cache/neural/train.jsonl.xz"

  - name: "teach"
    help: "Let the encoder teach the ranker's starting weights on public text (needs the encoder extra; an hour or more)"
    script:
      - 'python scripts/run_step.py -m spacy_arhybrid.training.public_text "${vars.public_text}/nltk/lib/nltk_data/corpora" "${vars.public_text}/manuals" cache/passages.jsonl'
      - "python -m spacy_arhybrid.training.distillation cache/passages.jsonl corpus assets/distilled_ranker --cache cache"
    deps:
      - "corpus/gum-train.jsonl"

  - name: "evaluate"
    help: "Score the members, voting and the hybrid on the sample manuals and every corpus at hand"
    script:
      - 'python scripts/run_step.py -m spacy_arhybrid evaluate assets/manual.jsonl --converted corpus "--public=${vars.corpora}" --public=assets/corpora --no-singletons --cache cache --output metrics/evaluate.json --force'

  - name: "oracle"
    help: "Barbu's pre-processing experiment: rerun each resolver with parts of GUM's gold trees"
    script:
      - 'python scripts/run_step.py -m spacy_arhybrid evaluate --oracle --converted corpus "--public=${vars.corpora}" --public=assets/corpora --cache cache --output metrics/oracle.json --force'

  - name: "benchmark"
    help: "Time every feature against en_core_web_sm, on the texts in corpus/ or else the sample manuals"
    script:
      - "python -m benchmarks --output metrics/benchmark.json --force"
