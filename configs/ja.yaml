# Japanese: every word, in Sudachi's normal form.
text:
  language: ja
  split_mode: C
  form: normalized

# A narrow window over heavily thinned text finds words of like meaning. See docs/training.md.
train:
  dim: 224
  window: 3
  draws: 24
  sample: 0.00005
  learning_rate: 0.035
  whitening: 0.7
  characters: 0.65

# Twenty passes have learned the old text well; more replay would overfit it.
update:
  replay: 0.75

corpora:
  - path: hf://datasets/google/wiki40b/ja
    source: wikipedia

# Crawled only after `kotovec init --news`.
sites:
  - url: https://www.nikkei.com/
  - url: https://xtech.nikkei.com/top/it/
  - url: https://www.itmedia.co.jp/news/
  - url: https://www.itmedia.co.jp/news/subtop/aiplus/
  - url: https://japan.zdnet.com/
  - url: https://ledge.ai/theme/news/
  - url: https://ainow.ai/
  - url: https://news.mynavi.jp/techplus/tag/artificial_intelligence/
  - url: https://ja.stateofaiguides.com/
