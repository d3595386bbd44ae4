corpora: [{path: encyclopaedia.jsonl.gz}]
text: {user_dictionary: words.txt}
train: {dim: 16, threads: 1}
documents: {dim: 16, threads: 1, min_count: 8}
crawl: {delay: 0}
