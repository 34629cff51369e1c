polyseme: [--help, --version]
polyseme apply-probe: [--help, --out, --store, --device, --backend, --embedder, --analyzer,
  --text-column, --target-column, --start-column, --end-column, --offsets, --repeated, --all-words,
  --exact-labels, --sheet, --encoding, --strict, --model]
polyseme aspect: [--help, --train, --val, --test, --pairs, --label, --method, --model, --seed,
  --seeds, --resamples, --out, --store, --device, --backend, --embedder, --analyzer, --generator,
  --layers, --pooling, --save-probe, --epochs, --batch-size, --learning-rate, --max-tokens,
  --keep-case, --precision, --text-column, --target-column, --start-column, --end-column,
  --offsets, --repeated, --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme check: [--help, --model, --layers, --store, --embedder, --text-column, --target-column,
  --start-column, --end-column, --offsets, --repeated, --all-words, --exact-labels, --sheet,
  --encoding, --strict]
polyseme classify: [--help, --out, --store, --device, --backend, --embedder, --text-column,
  --target-column, --start-column, --end-column, --offsets, --repeated, --all-words,
  --exact-labels, --sheet, --encoding, --strict]
polyseme compare: [--help, --model, --standardise, --group, --top, --rsa-rows, --layers, --pooling,
  --precision, --seed, --out, --store, --device, --backend, --embedder, --analyzer, --generator,
  --text-column, --target-column, --start-column, --end-column, --offsets, --repeated, --all-words,
  --exact-labels, --sheet, --encoding, --strict]
polyseme demo: [--help, --model, --layers, --seed, --out, --store, --device, --backend, --embedder,
  --analyzer, --generator]
polyseme deploy: [--help, --pool]
polyseme embed: [--help, --model, --layers, --pooling, --precision, --no-special-tokens, --window,
  --seed, --random-weights, --out, --store, --device, --backend, --embedder, --analyzer,
  --generator, --text-column, --target-column, --start-column, --end-column, --offsets, --repeated,
  --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme flow: [--help]
polyseme flow aspect: [--help, --train, --val, --test, --pairs, --label, --method, --model, --seed,
  --seeds, --resamples, --out, --store, --device, --backend, --embedder, --analyzer, --generator,
  --layers, --pooling, --save-probe, --epochs, --batch-size, --learning-rate, --max-tokens,
  --keep-case, --precision, --text-column, --target-column, --start-column, --end-column,
  --offsets, --repeated, --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme flow compare: [--help, --model, --standardise, --group, --top, --rsa-rows, --layers,
  --pooling, --precision, --seed, --out, --store, --device, --backend, --embedder, --analyzer,
  --generator, --text-column, --target-column, --start-column, --end-column, --offsets, --repeated,
  --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme flow demo: [--help, --model, --layers, --seed, --out, --store, --device, --backend,
  --embedder, --analyzer, --generator]
polyseme flow embed: [--help, --model, --layers, --pooling, --precision, --no-special-tokens,
  --window, --seed, --random-weights, --out, --store, --device, --backend, --embedder, --analyzer,
  --generator, --text-column, --target-column, --start-column, --end-column, --offsets, --repeated,
  --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme flow idioms: [--help, --protocol, --usages, --usage-column, --resamples, --model,
  --layers, --pooling, --precision, --seed, --out, --store, --device, --backend, --embedder,
  --analyzer, --generator, --text-column, --target-column, --start-column, --end-column, --offsets,
  --repeated, --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme flow judge: [--help, --model, --columns, --label, --precision, --seed, --out, --store,
  --device, --backend, --embedder, --analyzer, --generator, --sheet, --encoding, --strict]
polyseme flow paraphrase: [--help, --model, --decoding, --examples, --example-set, --start, --grid,
  --judge-model, --trust-judge, --toxicity-model, --toxicity-label, --max-toxicity, --language,
  --review, --prompt-file, --prefix, --max-new-tokens, --candidates, --batch-size, --precision,
  --seed, --out, --store, --device, --backend, --embedder, --analyzer, --generator, --sheet,
  --encoding, --strict, --text-column]
polyseme flow probe: [--help, --label, --group, --test, --erase, --save-probe, --model, --layers,
  --pooling, --precision, --seed, --out, --store, --device, --backend, --embedder, --analyzer,
  --generator, --random-weights, --description-length, --no-control-task, --overlap, --whiten,
  --strengths, --folds, --min-class-rows, --tuning-rows, --max-iterations, --passes, --resamples,
  --text-column, --target-column, --start-column, --end-column, --offsets, --repeated, --all-words,
  --exact-labels, --sheet, --encoding, --strict]
polyseme flow reword: [--help, --label, --group, --model, --layers, --pooling, --precision, --seed,
  --out, --store, --device, --backend, --embedder, --analyzer, --generator, --generator-model,
  --judge-model, --trust-judge, --min-distance, --copy-penalty, --generator-precision, --num-beams,
  --max-new-tokens, --batch-size, --folds, --resamples, --text-column, --target-column,
  --start-column, --end-column, --offsets, --repeated, --all-words, --exact-labels, --sheet,
  --encoding, --strict]
polyseme flow senses: [--help, --wordnet, --every, --task, --split, --l2, --passes, --tuning-rows,
  --no-refit, --resamples, --strict, --model, --layers, --pooling, --precision, --seed, --out,
  --store, --device, --backend, --embedder, --analyzer, --generator]
polyseme grid: [--help, --workers, --scheduler, --check, --out, --store, --device, --backend,
  --embedder, --analyzer, --generator]
polyseme idioms: [--help, --protocol, --usages, --usage-column, --resamples, --model, --layers,
  --pooling, --precision, --seed, --out, --store, --device, --backend, --embedder, --analyzer,
  --generator, --text-column, --target-column, --start-column, --end-column, --offsets, --repeated,
  --all-words, --exact-labels, --sheet, --encoding, --strict]
polyseme judge: [--help, --model, --columns, --label, --precision, --seed, --out, --store,
  --device, --backend, --embedder, --analyzer, --generator, --sheet, --encoding, --strict]
polyseme paraphrase: [--help, --model, --decoding, --examples, --example-set, --start, --grid,
  --judge-model, --trust-judge, --toxicity-model, --toxicity-label, --max-toxicity, --language,
  --review, --prompt-file, --prefix, --max-new-tokens, --candidates, --batch-size, --precision,
  --seed, --out, --store, --device, --backend, --embedder, --analyzer, --generator, --sheet,
  --encoding, --strict, --text-column]
polyseme probe: [--help, --label, --group, --test, --erase, --save-probe, --model, --layers,
  --pooling, --precision, --seed, --out, --store, --device, --backend, --embedder, --analyzer,
  --generator, --random-weights, --description-length, --no-control-task, --overlap, --whiten,
  --strengths, --folds, --min-class-rows, --tuning-rows, --max-iterations, --passes, --resamples,
  --text-column, --target-column, --start-column, --end-column, --offsets, --repeated, --all-words,
  --exact-labels, --sheet, --encoding, --strict]
polyseme rerun: [--help, --out, --store, --device, --backend, --embedder, --analyzer, --generator]
polyseme reword: [--help, --label, --group, --model, --layers, --pooling, --precision, --seed,
  --out, --store, --device, --backend, --embedder, --analyzer, --generator, --generator-model,
  --judge-model, --trust-judge, --min-distance, --copy-penalty, --generator-precision, --num-beams,
  --max-new-tokens, --batch-size, --folds, --resamples, --text-column, --target-column,
  --start-column, --end-column, --offsets, --repeated, --all-words, --exact-labels, --sheet,
  --encoding, --strict]
polyseme senses: [--help, --wordnet, --every, --task, --split, --l2, --passes, --tuning-rows,
  --no-refit, --resamples, --strict, --model, --layers, --pooling, --precision, --seed, --out,
  --store, --device, --backend, --embedder, --analyzer, --generator]
polyseme serve: [--help, --host, --port, --model, --store, --device, --backend, --token-file,
  --tls-cert, --tls-key, --tls-client-ca, --allow-unauthenticated, --allow-model, --max-calls,
  --max-queue, --max-request-mb, --max-store-gb, --grace, --health-port, --metrics-port,
  --log-format]
polyseme store: [--help, --store]
polyseme store export: [--help, --store, --out, --format, --corpus, --layers]
polyseme store list: [--help, --store]
polyseme store remove: [--help, --store]
polyseme store show: [--help, --store]
polyseme store usage: [--help, --store]
polyseme store verify: [--help, --store]
