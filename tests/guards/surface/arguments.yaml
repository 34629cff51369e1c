polyseme.Activations: [name@1, model@2, layers@3, rows@4, skipped@5, warnings@6, signature@8=,
  corpus@9=, .name, .model, .layers, .rows, .skipped, .warnings, .signature, .corpus, .layer,
  .export, .typed, .mean, .similarity, .neighbours, .where]
polyseme.Activations.export: [out@1, format@2=]
polyseme.Activations.layer: [layer@1]
polyseme.Activations.mean: [layers@1=]
polyseme.Activations.neighbours: [layers@1, k@2=, among@3=]
polyseme.Activations.similarity: [layers@1, other@2=]
polyseme.Activations.where: [condition@1]
polyseme.GridResult: [folder@1, cells@2, tables@3, .folder, .cells, .tables, .failed, .tally,
  .save]
polyseme.GridResult.save: []
polyseme.InputError: []
polyseme.LinearProbe: [l2@1=, method=, passes=, max_iter=, tol=, warm_start=, seed=, device=, .fit,
  .predict, .decision_function, .predict_log_proba, .predict_proba]
polyseme.LinearProbe.decision_function: [X@1]
polyseme.LinearProbe.fit: [X@1, y@2]
polyseme.LinearProbe.predict: [X@1]
polyseme.LinearProbe.predict_log_proba: [X@1]
polyseme.LinearProbe.predict_proba: [X@1]
polyseme.PolysemeError: []
polyseme.ReadOptions: [text_column@1=, target_column@2=, start_column@3=, end_column@4=,
  repeated@5=, all_words@6=, strict@7=, offsets@8=, encoding@9=, sheet@10=, exact_labels@11=,
  .text_column, .target_column, .start_column, .end_column, .repeated, .all_words, .strict,
  .offsets, .encoding, .sheet, .exact_labels, mask_token@12=, .mask_token, index_column@13=,
  exact_targets@14=, text_language@15=, segment@16=, saved_reading@17=, .index_column,
  .exact_targets, .text_language, .segment, .saved_reading, where=, by=, .where, .by, .condition]
polyseme.Result: [study@1, finding@2, tables@3, skipped@4, warnings@5, signature@6, settings@7,
  render@8, directory@9=, versions@10=, protect@11=, .study, .finding, .tables, .skipped,
  .warnings, .signature, .settings, .render, .directory, .versions, .protect, .save, .load,
  .figure, .figures, .latex, .methods, .save_paper]
polyseme.Result.figure: [name@1=, width@2=, names=]
polyseme.Result.figures: [width@1=, names=]
polyseme.Result.latex: [table@1=, width@2=, columns=, caption=, names=]
polyseme.Result.load: [out@1, render@2]
polyseme.Result.methods: []
polyseme.Result.save: [out@1]
polyseme.Result.save_paper: [out@1, width@2=, names=]
polyseme.Whitening: [floor@1=, .fit, .partial_fit, .transform]
polyseme.Whitening.fit: [X@1, y@2=]
polyseme.Whitening.partial_fit: [X@1, y@2=]
polyseme.Whitening.transform: [X@1]
polyseme.activations.Alignment: [tokens@1=, flags@2=, window_start@3=, window_end@4=, reason@5=,
  .tokens, .flags, .window_start, .window_end, .reason]
polyseme.activations.EmbedSettings: [model@1=, layers@2=, pooling@3=, special_tokens@4=, window@5=,
  token_sums@6=, token_layers@7=, random_weights@8=, precision@9=, .model, .layers, .pooling,
  .special_tokens, .window, .token_sums, .token_layers, .random_weights, .precision, .kept_layers,
  start_token@10=, mask_token@11=, .start_token, .mask_token, repeat_text@12=, .repeat_text]
polyseme.activations.Extraction: [info@1, selection@2, computed_shards@3, warnings@4=, .info,
  .selection, .computed_shards, .warnings]
polyseme.activations.InlineVectors: [alignments@1, layers@2, warnings@3=, .alignments, .layers,
  .warnings]
polyseme.activations.ModelInfo: [name@1, revision@2, weights_digest@3, tokenizer_digest@4,
  architecture@5, kind@6, depth@7, width@8, max_tokens@9, .name, .revision, .weights_digest,
  .tokenizer_digest, .architecture, .kind, .depth, .width, .max_tokens, .resolve_layers,
  start_token@10=, mask_token@11=, rebuilt_tokenizer_digest@12=, .start_token, .mask_token,
  .rebuilt_tokenizer_digest, .starts, .count_masked, .mask_warnings, .repeats]
polyseme.activations.ModelInfo.count_masked: [texts@1]
polyseme.activations.ModelInfo.mask_warnings: [texts@1, as_mask@2]
polyseme.activations.ModelInfo.repeats: [settings@1]
polyseme.activations.ModelInfo.resolve_layers: [layers@1]
polyseme.activations.ModelInfo.starts: [settings@1]
polyseme.activations.Selection: [activation_set@1, corpus@2, layers@3, .activation_set, .corpus,
  .layers]
polyseme.activations.SetInfo: [name@1, model@2, settings@3, targets_digest@4, examples@5, texts@6,
  rows@7, shards@8, published_shards@9, size_bytes@10, precision@11=, .name, .model, .settings,
  .targets_digest, .examples, .texts, .rows, .shards, .published_shards, .size_bytes, .precision,
  .complete]
polyseme.activations.Token: [piece@1, start@2, end@3, .piece, .start, .end]
polyseme.activations.format_layers: [layers@1]
polyseme.activations.parse_layers: [layers@1]
polyseme.analyses.Analysis: [name@1, request@2, function@3, .name, .request, .function, .summary]
polyseme.analyses.Context: [store@1, device@2, .store, .device, .open]
polyseme.analyses.Context.open: [selection@1]
polyseme.analyses.Contrast: [selection@1, usages@2=, protocol@3=, resamples@4=, seed@5=,
  .selection, .usages, .protocol, .resamples, .seed, group@6=, .group]
polyseme.analyses.Findings: [tables@1, warnings@2=, .tables, .warnings]
polyseme.apply_probe: [probe@1, corpus@2, model@3=, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, store=,
  device=, embedder=, analyzer=, generator=, backend=, mask_token=, index_column=, exact_targets=,
  text_language=, segment=, saved_reading=, where=, by=]
polyseme.aspect: [train@1, val@2, test@3=, model@4=, method=, pairs=, label=, seed=, seeds=,
  layers=, pooling=, resamples=, save_probe=, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, store=,
  device=, embedder=, analyzer=, generator=, backend=, epochs=, batch_size=, learning_rate=,
  max_tokens=, keep_case=, precision=, start_token=, mask_token=, index_column=, exact_targets=,
  text_language=, segment=, saved_reading=, where=, by=, repeat_text=]
polyseme.cancellation.stop_if_cancelled: []
polyseme.catalog.Catalog: [folders@1=, allow_paths@2=, allowed@3=, .folders, .allow_paths,
  .allowed, .has_folder, .find]
polyseme.catalog.Catalog.find: [name@1]
polyseme.catalog.Catalog.has_folder: [name@1]
polyseme.catalog.ModelSource: [name@1, location@2, revision@3=, state@4=, .name, .location,
  .revision, .state, .weights_digest, .is_downloaded]
polyseme.catalog.ModelSource.is_downloaded: []
polyseme.catalog.ModelSource.weights_digest: []
polyseme.catalog.check_allowed: [entry@1]
polyseme.catalog.first_line: [error@1]
polyseme.change: [corpus@1, model@2=, period=, periods=, word=, group=, gold=, shuffles=, seed=,
  layers=, pooling=, start_token=, precision=, where=, by=, text_column=, target_column=,
  start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=,
  exact_labels=, mask_token=, index_column=, exact_targets=, text_language=, segment=,
  saved_reading=, store=, device=, embedder=, analyzer=, generator=, backend=, repeat_text=]
polyseme.check: [corpus@1, model@2=, layers=, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, store=,
  device=, embedder=, analyzer=, generator=, backend=, start_token=, mask_token=, save=, marked=,
  index_column=, exact_targets=, text_language=, segment=, saved_reading=, where=, by=,
  repeat_text=]
polyseme.classify: [checkpoint@1, corpus@2, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, store=,
  device=, embedder=, analyzer=, generator=, backend=, mask_token=, index_column=, exact_targets=,
  text_language=, segment=, saved_reading=, where=, by=]
polyseme.compare: [corpus@1, model@2, group=, layers=, pooling=, precision=, text_column=,
  target_column=, start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=,
  sheet=, exact_labels=, store=, device=, embedder=, analyzer=, generator=, backend=, standardise=,
  top=, rsa_rows=, seed=, start_token=, mask_token=, index_column=, exact_targets=, text_language=,
  segment=, saved_reading=, where=, by=, repeat_text=]
polyseme.compare_requests.CompareOptions: [group@1=, standardise@2=, top@3=, rsa_rows@4=, seed@5=,
  .group, .standardise, .top, .rsa_rows, .seed]
polyseme.compare_requests.CompareRequest: [selections@1, options@2=, .selections, .options]
polyseme.corpus.Corpus: [examples@1, source@2=, skipped@3=, warnings@4=, reading@5=,
  target_column@6=, table@7=, .examples, .source, .skipped, .warnings, .reading, .target_column,
  .table, .label_names, mask_token@8=, .mask_token, doubts@9=, paired@10=, .doubts, .paired,
  malformed@11=, whole@12=, .malformed, .whole]
polyseme.corpus.Example: [text@1, spans@2, labels@3=, row@4=, line@5=, sentence@6=, .text, .spans,
  .labels, .row, .line, .sentence, .extent, .surface]
polyseme.corpus.Skipped: [row@1, line@2, reason@3, text@4=, .row, .line, .reason, .text]
polyseme.corpus.Span: [start@1, end@2, .start, .end]
polyseme.corpus.describe_skipped: [source@1, skipped@2]
polyseme.corpus.digest: [parts@1]
polyseme.corpus.place: [row@1, line@2]
polyseme.corpus.targets_digest: [examples@1]
polyseme.devices.check_backend: [name@1]
polyseme.devices.check_device: [name@1]
polyseme.devices.choose_device: [name@1]
polyseme.devices.native_precisions: [device@1]
polyseme.embed: [corpus@1, model@2=, layers=, pooling=, precision=, special_tokens=, window=,
  random_weights=, text_column=, target_column=, start_column=, end_column=, repeated=, all_words=,
  strict=, offsets=, encoding=, sheet=, exact_labels=, store=, device=, embedder=, analyzer=,
  generator=, backend=, start_token=, mask_token=, index_column=, exact_targets=, text_language=,
  segment=, saved_reading=, where=, by=, repeat_text=]
polyseme.errors.BusyError: []
polyseme.errors.CancelledError: []
polyseme.errors.CredentialsError: []
polyseme.errors.DamagedError: []
polyseme.errors.DiskFullError: []
polyseme.errors.InputError: []
polyseme.errors.ModelError: []
polyseme.errors.NotFoundError: []
polyseme.errors.PolysemeError: []
polyseme.errors.StoreError: []
polyseme.errors.UnavailableError: []
polyseme.export.arrays.write_hdf5: [contents@1, path@2]
polyseme.export.arrays.write_numpy: [contents@1, path@2]
polyseme.export.arrays.write_parquet: [contents@1, path@2]
polyseme.export.arrays.write_safetensors: [contents@1, path@2]
polyseme.export.contents.Contents: [stored@1, examples@2, layers@3, .stored, .examples, .layers,
  .shape, .provenance, .rows, .vectors, .write_rows_beside]
polyseme.export.contents.Contents.rows: []
polyseme.export.contents.Contents.vectors: []
polyseme.export.contents.Contents.write_rows_beside: [path@1]
polyseme.export.export_set: [name@1, out@2, format@3=, layers=, corpus=, store=]
polyseme.export.neurox.write: [contents@1, path@2]
polyseme.export.projector.write: [contents@1, folder@2]
polyseme.export_set: [name@1, out@2, format@3=, layers=, corpus=, store=]
polyseme.files.file_digest: [path@1]
polyseme.files.publish: [path@1, content@2]
polyseme.files.publish_by_digest: [stem@1, ending@2, parts@3, needless@4]
polyseme.files.publishing: [path@1]
polyseme.files.sync_file: [path@1]
polyseme.files.writing: [path@1]
polyseme.formulas.guard: [text@1]
polyseme.formulas.unguard: [text@1]
polyseme.generate: [prompts@1, model@2=, num_beams=, num_beam_groups=, diversity_penalty=,
  no_repeat_ngram_size=, repetition_penalty=, max_new_tokens=, precision=, batch_size=, store=,
  device=, generator=]
polyseme.generator_requests.Decoding: [num_beams@1=, num_beam_groups@2=, diversity_penalty@3=,
  no_repeat_ngram_size@4=, repetition_penalty@5=, max_new_tokens@6=, .num_beams, .num_beam_groups,
  .diversity_penalty, .no_repeat_ngram_size, .repetition_penalty, .max_new_tokens]
polyseme.generator_requests.GenerateRequest: [model@1, prompts@2, decoding@3=, precision@4=,
  batch_size@5=, .model, .prompts, .decoding, .precision, .batch_size]
polyseme.generator_requests.GeneratorModel: [name@1, revision@2, weights_digest@3, kind@4,
  has_chat_template@5, max_tokens@6, labels@7=, .name, .revision, .weights_digest, .kind,
  .has_chat_template, .max_tokens, .labels]
polyseme.generator_requests.JudgeRequest: [model@1, pairs@2, precision@3=, .model, .pairs,
  .precision]
polyseme.generator_requests.MarkedSentence: [text@1, spans@2, .text, .spans]
polyseme.generator_requests.Pair: [first@1, second@2, .first, .second]
polyseme.generator_requests.ParaphraseRequest: [model@1, sentences@2, prompts@3=, decodings@4=,
  prefix@5=, precision@6=, batch_size@7=, check_only@8=, best@9=, .model, .sentences, .prompts,
  .decodings, .prefix, .precision, .batch_size, .check_only, .best, openings@10=, .openings]
polyseme.generator_requests.Prompt: [instruction@1=, acknowledgement@2=, request@3=, answer@4=,
  examples@5=, continued@6=, .instruction, .acknowledgement, .request, .answer, .examples,
  .continued]
polyseme.generator_requests.RewordRequest: [model@1, sentences@2, num_beams@3=, copy_penalty@4=,
  max_new_tokens@5=, precision@6=, batch_size@7=, .model, .sentences, .num_beams, .copy_penalty,
  .max_new_tokens, .precision, .batch_size, openings@8=, language@9=, .openings, .language]
polyseme.generator_requests.ToxicityRequest: [model@1, texts@2, label@3=, .model, .texts, .label]
polyseme.grid: [file@1, out@2=, workers=, scheduler=, check=, store=, device=, embedder=,
  analyzer=, generator=, backend=]
polyseme.idioms: [corpus@1, model@2=, protocol=, usages=, usage_column=, layers=, pooling=,
  precision=, resamples=, seed=, text_column=, target_column=, start_column=, end_column=,
  repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, store=, device=,
  embedder=, analyzer=, generator=, backend=, group=, start_token=, mask_token=, index_column=,
  exact_targets=, text_language=, segment=, saved_reading=, where=, by=, repeat_text=]
polyseme.judge: [pairs@1, model@2=, columns=, label=, precision=, seed=, text_column=,
  target_column=, start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=,
  sheet=, exact_labels=, store=, device=, embedder=, analyzer=, generator=, backend=, mask_token=,
  index_column=, exact_targets=, text_language=, segment=, saved_reading=, language=, where=, by=,
  fact_check=, judge_threshold=, second_judge=]
polyseme.kernel_caches.bound_kernel_caches: []
polyseme.load_result: [out@1]
polyseme.loading.loading: [source@1, logging@2]
polyseme.loading.refuse_missing: [source@1, tensors@2]
polyseme.meanings: [corpus@1, model@2=, sense=, word=, group=, test=, split=, overlap=, shuffles=,
  seed=, separation=, layers=, pooling=, start_token=, precision=, where=, by=, text_column=,
  target_column=, start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=,
  sheet=, exact_labels=, mask_token=, index_column=, exact_targets=, text_language=, segment=,
  saved_reading=, store=, device=, embedder=, analyzer=, generator=, backend=, repeat_text=]
polyseme.minimal_pairs: [pairs@1, model@2=, columns=, paradigm=, group=, precision=, where=, by=,
  text_column=, target_column=, start_column=, end_column=, repeated=, all_words=, strict=,
  offsets=, encoding=, sheet=, exact_labels=, mask_token=, index_column=, exact_targets=,
  text_language=, segment=, saved_reading=, store=, device=, embedder=, analyzer=, generator=,
  backend=]
polyseme.onednn.is_available: []
polyseme.onednn.linear: [rows@1, packed@2, bias@3]
polyseme.onednn.linear_then_gelu: [rows@1, packed@2, bias@3]
polyseme.onednn.pack: [weight@1, usual_rows@2]
polyseme.open_set: [name@1, store@2=, corpus@3=]
polyseme.paraphrase: [corpus@1, model@2=, decoding=, examples=, example_set=, start=, grid=,
  prompt_file=, prefix=, max_new_tokens=, candidates=, judge_model=, trust_judge=, toxicity_model=,
  toxicity_label=, max_toxicity=, language=, review=, precision=, batch_size=, seed=, text_column=,
  target_column=, start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=,
  sheet=, exact_labels=, store=, device=, embedder=, analyzer=, generator=, backend=, mask_token=,
  index_column=, exact_targets=, text_language=, segment=, saved_reading=, openings=, where=, by=,
  fact_check=, judge_threshold=, second_judge=, offer=]
polyseme.patch: [pairs@1, model@2=, probe=, draws=, group=, seed=, layers=, start_token=, window=,
  precision=, where=, by=, text_column=, target_column=, start_column=, end_column=, repeated=,
  all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, mask_token=, index_column=,
  exact_targets=, text_language=, segment=, saved_reading=, store=, device=, embedder=, analyzer=,
  generator=, backend=]
polyseme.probe: [corpus@1, model@2=, label, group=, erase=, test=, layers=, pooling=, precision=,
  strengths=, random_weights=, save_probe=, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, store=,
  device=, embedder=, analyzer=, generator=, backend=, folds=, overlap=, min_class_rows=, whiten=,
  control_task=, description_length=, tuning_rows=, max_iterations=, passes=, resamples=, seed=,
  start_token=, mask_token=, control_draws=, permutations=, index_column=, exact_targets=,
  text_language=, segment=, saved_reading=, label_as=, where=, by=, repeat_text=]
polyseme.probe_requests.ApplyProbeRequest: [probe@1, selection@2, .probe, .selection]
polyseme.probe_requests.BaselinesRequest: [train@1, validation@2, tests@3, label@4=, seed@5=,
  .train, .validation, .tests, .label, .seed]
polyseme.probe_requests.FitProbeRequest: [train@1, validation@2, label@3=, seed@4=, .train,
  .validation, .label, .seed]
polyseme.probe_requests.ProbeOptions: [label@1, group@2=, folds@3=, overlap@4=, min_class_rows@5=,
  strengths@6=, whiten@7=, control_task@8=, description_length@9=, tuning_rows@10=,
  max_iterations@11=, passes@12=, resamples@13=, seed@14=, erase@15=, .label, .group, .folds,
  .overlap, .min_class_rows, .strengths, .whiten, .control_task, .description_length, .tuning_rows,
  .max_iterations, .passes, .resamples, .seed, .erase, control_draws@16=, permutations@17=,
  .control_draws, .permutations]
polyseme.probe_requests.ProbeRequest: [selection@1, options@2, test@3=, save@4=, .selection,
  .options, .test, .save]
polyseme.progress.Progress: [stage@1, done@2, total@3, unit@4, .stage, .done, .total, .unit]
polyseme.progress.silent: [progress@1]
polyseme.protocols.Analyzer: [.info, .similarity, .separability, .cohesion, .senses, .probe,
  .apply_probe, .fit_probe, .baselines, .compare, .robustness, .upload_probe, .read_probe]
polyseme.protocols.Analyzer.apply_probe: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.baselines: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.cohesion: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.compare: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.fit_probe: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.info: []
polyseme.protocols.Analyzer.probe: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.read_probe: [name@1]
polyseme.protocols.Analyzer.robustness: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.senses: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.separability: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.similarity: [request@1, on_progress@2=]
polyseme.protocols.Analyzer.upload_probe: [content@1]
polyseme.protocols.Embedder: [.info, .describe, .tokenize, .align, .embed, .upload, .extract,
  .get_set, .list_sets, .read_alignments, .read_layer, .delete_set, .estimate_tuning, .fine_tune,
  .get_checkpoint, .classify]
polyseme.protocols.Embedder.align: [examples@1, settings@2]
polyseme.protocols.Embedder.classify: [request@1, on_progress@2=]
polyseme.protocols.Embedder.delete_set: [name@1]
polyseme.protocols.Embedder.describe: [model@1]
polyseme.protocols.Embedder.embed: [examples@1, settings@2]
polyseme.protocols.Embedder.estimate_tuning: [request@1]
polyseme.protocols.Embedder.extract: [corpus@1, settings@2, on_progress@3=]
polyseme.protocols.Embedder.fine_tune: [request@1, on_progress@2=]
polyseme.protocols.Embedder.get_checkpoint: [name@1]
polyseme.protocols.Embedder.get_set: [name@1]
polyseme.protocols.Embedder.info: []
polyseme.protocols.Embedder.list_sets: []
polyseme.protocols.Embedder.read_alignments: [name@1]
polyseme.protocols.Embedder.read_layer: [name@1, layer@2]
polyseme.protocols.Embedder.tokenize: [model@1, texts@2]
polyseme.protocols.Embedder.upload: [examples@1]
polyseme.protocols.Generator: [.info, .describe, .generate, .paraphrase, .reword, .judge,
  .toxicity]
polyseme.protocols.Generator.describe: [model@1]
polyseme.protocols.Generator.generate: [request@1, on_progress@2=]
polyseme.protocols.Generator.info: []
polyseme.protocols.Generator.judge: [request@1, on_progress@2=]
polyseme.protocols.Generator.paraphrase: [request@1, on_progress@2=]
polyseme.protocols.Generator.reword: [request@1, on_progress@2=]
polyseme.protocols.Generator.toxicity: [request@1, on_progress@2=]
polyseme.protocols.ServiceInfo: [service@1, version@2, store_id@3, device@4, .service, .version,
  .store_id, .device]
polyseme.quota.Quota: [folder@1, most_bytes@2, .enforced, .used, .charge]
polyseme.quota.Quota.charge: [size@1]
polyseme.quota.Quota.enforced: []
polyseme.quota.Quota.used: []
polyseme.quota.charge: [partial@1]
polyseme.randomness.seeded: [seed@1, device@2=]
polyseme.read_corpus: [source@1, options@2=]
polyseme.readers.ReadOptions: [text_column@1=, target_column@2=, start_column@3=, end_column@4=,
  repeated@5=, all_words@6=, strict@7=, offsets@8=, encoding@9=, sheet@10=, exact_labels@11=,
  .text_column, .target_column, .start_column, .end_column, .repeated, .all_words, .strict,
  .offsets, .encoding, .sheet, .exact_labels]
polyseme.readers.aspect.Layout: [columns@1, title@2, .columns, .title]
polyseme.readers.aspect.aspect_layout: [records@1]
polyseme.readers.aspect.aspect_table: [source@1, records@2, layout@3, reading@4, warnings@5]
polyseme.readers.astitch.astitch_table: [source@1, document@2, reading@3, warnings@4]
polyseme.readers.astitch.is_astitch: [document@1]
polyseme.readers.columns.Columns: [text@1, before@2, after@3, target@4, start@5, end@6,
  occurrence@7, word_index@8, labels@9, warnings@10, spans@11=, .text, .before, .after, .target,
  .start, .end, .occurrence, .word_index, .labels, .warnings, .spans]
polyseme.readers.columns.assign_columns: [table@1, options@2, targets=]
polyseme.readers.columns.text_names: [options@1]
polyseme.readers.conllu.read_conllu: [path@1, encoding@2=, sentences=]
polyseme.readers.delimited.read_delimited: [path@1, encoding@2, expected@3]
polyseme.readers.delimited.split_lines: [source@1, text@2]
polyseme.readers.examples.table_corpus: [table@1, options@2, sentences, frame]
polyseme.readers.frames.frame_table: [frame@1]
polyseme.readers.frames.read_parquet: [path@1]
polyseme.readers.headers.filled: [record@1]
polyseme.readers.headers.fit: [record@1, header@2]
polyseme.readers.headers.is_blank: [cells@1]
polyseme.readers.headers.likely_header: [records@1]
polyseme.readers.headers.named_header: [records@1, expected@2]
polyseme.readers.headers.table_under_header: [source@1, records@2, expected@3, reading@4,
  warnings@5=]
polyseme.readers.headers.usual_width: [records@1]
polyseme.readers.json_rows.read_json: [path@1, encoding@2]
polyseme.readers.labels.label_key: [name@1]
polyseme.readers.labels.merge_spellings: [column@1, values@2]
polyseme.readers.labels.near_duplicate: [column@1, values@2]
polyseme.readers.limits.check: [place@1, amount@2, limit@3, unit@4]
polyseme.readers.marks.remove_marks: [marked@1]
polyseme.readers.matching.fold: [text@1]
polyseme.readers.matching.occurrences: [sentence@1, target@2]
polyseme.readers.matching.suggestion: [sentence@1, target@2]
polyseme.readers.offsets.Offset: [text@1, start@2, end@3, target@4=, .text, .start, .end, .target,
  .span, .fits, .other_countings]
polyseme.readers.offsets.Offset.fits: [counting@1]
polyseme.readers.offsets.Offset.other_countings: []
polyseme.readers.offsets.Offset.span: [counting@1]
polyseme.readers.offsets.as_whole_number: [cell@1]
polyseme.readers.offsets.diagnosis: [counting@1]
polyseme.readers.offsets.is_given: [cell@1]
polyseme.readers.offsets.suspected_counting: [offsets@1]
polyseme.readers.offsets.whole_number: [column@1, cell@2]
polyseme.readers.pairs.LabelledPair: [row@1, line@2, first@3, second@4, label@5, .row, .line,
  .first, .second, .label]
polyseme.readers.pairs.Pairs: [source@1, pairs@2, skipped@3, warnings@4, .source, .pairs, .skipped,
  .warnings]
polyseme.readers.pairs.read_pairs: [source@1, options@2=, columns@3=, label@4=]
polyseme.readers.quoting.literal_records: [lines@1, delimiter@2]
polyseme.readers.quoting.offsets_fitting: [records@1, expected@2]
polyseme.readers.quoting.quoted_records: [lines@1, delimiter@2, padded]
polyseme.readers.quoting.quotes_are_text: [literal@1, quoted@2]
polyseme.readers.quoting.swallowed_rows: [records@1, delimiter@2]
polyseme.readers.read_corpus: [source@1, options@2=]
polyseme.readers.read_sentences: [source@1, options@2=]
polyseme.readers.records.Record: [line@1, cells@2, fault@3=, .line, .cells, .fault]
polyseme.readers.records.Table: [source@1, columns@2, lines@3, faults@4=, warnings@5=, reading@6=,
  .source, .columns, .lines, .faults, .warnings, .reading, .key, .column, .describe_columns,
  .skipped, .frame]
polyseme.readers.records.Table.column: [name@1]
polyseme.readers.records.Table.describe_columns: []
polyseme.readers.records.Table.key: [name@1]
polyseme.readers.records.build_table: [source@1, header@2, records@3, reading@4, warnings@5=]
polyseme.readers.records.cell_text: [value@1]
polyseme.readers.rows.RowError: []
polyseme.readers.rows.first_and_count: [first@1, count@2]
polyseme.readers.rows.quoted: [text@1]
polyseme.readers.rows.refuse_skipped: [source@1, skipped@2]
polyseme.readers.rows.require_usable: [source@1, usable@2, skipped@3, strict@4]
polyseme.readers.semcor.read_semcor: [path@1, wordnet@2=, every=, strict=]
polyseme.readers.sources.read_source: [source@1, options@2, sentences]
polyseme.readers.tables.read_table: [source@1, options@2=, expected=]
polyseme.readers.tables.source_path: [source@1]
polyseme.readers.targets.Locator: [table@1, columns@2, options@3, .locate]
polyseme.readers.targets.Locator.locate: [row@1]
polyseme.readers.text.Decoded: [text@1, encoding@2, warnings@3=, .text, .encoding, .warnings]
polyseme.readers.text.decode: [path@1, encoding@2=]
polyseme.readers.text.format_stem: [path@1]
polyseme.readers.text.format_suffix: [path@1]
polyseme.readers.text.read_bytes: [path@1]
polyseme.readers.text.read_text: [path@1, encoding@2=]
polyseme.readers.treebank_tokens.Line: [number@1, content@2, .number, .content]
polyseme.readers.treebank_tokens.locate_words: [lines@1, given@2]
polyseme.readers.wordnet.Synset: [name@1, supersense@2, hypernyms@3, .name, .supersense,
  .hypernyms]
polyseme.readers.wordnet.WordNet: [by_key@1, by_name@2, senses@3, .by_key, .by_name, .senses,
  .ancestors]
polyseme.readers.wordnet.WordNet.ancestors: [synset@1]
polyseme.readers.wordnet.read_wordnet: [path@1=]
polyseme.readers.words.is_whole: [text@1, span@2]
polyseme.readers.words.spaced_words: [text@1]
polyseme.readers.words.trimmed: [text@1, span@2]
polyseme.readers.words.word_spans: [text@1, span@2=]
polyseme.readers.workbooks.read_workbook: [path@1, sheet@2, expected@3]
polyseme.relatedness: [pairs@1, model@2=, rating, test=, rater=, same=, word=, seed=, layers=,
  pooling=, start_token=, precision=, where=, by=, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=,
  mask_token=, index_column=, exact_targets=, text_language=, segment=, saved_reading=, store=,
  device=, embedder=, analyzer=, generator=, backend=, repeat_text=]
polyseme.result_tables.column_types: [table@1]
polyseme.result_tables.from_csv: [path@1, types@2]
polyseme.result_tables.to_csv: [table@1]
polyseme.results.Report: [.html, .figure_files]
polyseme.results.Report.figure_files: []
polyseme.results.Report.html: []
polyseme.results.Result: [study@1, finding@2, tables@3, skipped@4, warnings@5, signature@6,
  settings@7, render@8, directory@9=, versions@10=, protect@11=, .study, .finding, .tables,
  .skipped, .warnings, .signature, .settings, .render, .directory, .versions, .protect, .save,
  .load]
polyseme.results.Result.load: [out@1, render@2]
polyseme.results.Result.save: [out@1]
polyseme.results.read_run: [out@1]
polyseme.results.replaceable_files: [folder@1, settings@2]
polyseme.results.skipped_table: [skipped@1]
polyseme.reword: [corpus@1, model@2=, label, group=, layers=, pooling=, precision=,
  generator_model=, judge_model=, trust_judge=, min_distance=, copy_penalty=, num_beams=,
  max_new_tokens=, generator_precision=, batch_size=, folds=, resamples=, seed=, text_column=,
  target_column=, start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=,
  sheet=, exact_labels=, store=, device=, embedder=, analyzer=, generator=, backend=, start_token=,
  mask_token=, index_column=, exact_targets=, text_language=, segment=, saved_reading=, openings=,
  where=, by=, fact_check=, judge_threshold=, second_judge=, repeat_text=]
polyseme.reword_requests.RobustnessRequest: [originals@1, rewordings@2, options@3, .originals,
  .rewordings, .options]
polyseme.rpc.access.Access: [tokens@1=, tls_cert@2=, tls_key@3=, tls_client_ca@4=,
  allow_unauthenticated@5=, .tokens, .tls_cert, .tls_key, .tls_client_ca, .allow_unauthenticated,
  .check_address, .tls, .check_token]
polyseme.rpc.access.Access.check_address: [ip@1]
polyseme.rpc.access.Access.check_token: [context@1]
polyseme.rpc.access.Access.tls: []
polyseme.rpc.admission.Admission: [access@1, capacity@2, most_waiting@3, .intercept_service]
polyseme.rpc.admission.Admission.intercept_service: [continuation@1, handler_call_details@2]
polyseme.rpc.analyzer_client.AnalyzerClient: [address@1, patience=, reached=, token=, token_file=,
  tls_ca=, tls_cert=, tls_key=, server_name=, .info, .similarity, .separability, .cohesion,
  .senses, .probe, .apply_probe, .fit_probe, .baselines, .compare, .robustness, .upload_probe,
  .read_probe, .close, .run, .list_analyses]
polyseme.rpc.analyzer_client.AnalyzerClient.apply_probe: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.baselines: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.close: []
polyseme.rpc.analyzer_client.AnalyzerClient.cohesion: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.compare: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.fit_probe: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.info: []
polyseme.rpc.analyzer_client.AnalyzerClient.list_analyses: []
polyseme.rpc.analyzer_client.AnalyzerClient.probe: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.read_probe: [name@1]
polyseme.rpc.analyzer_client.AnalyzerClient.robustness: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.run: [analysis@1, request@2, on_progress@3=]
polyseme.rpc.analyzer_client.AnalyzerClient.senses: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.separability: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.similarity: [request@1, on_progress@2=]
polyseme.rpc.analyzer_client.AnalyzerClient.upload_probe: [content@1]
polyseme.rpc.capacity.Capacity: [most_calls@1, most_request_bytes@2, .place]
polyseme.rpc.capacity.Capacity.place: []
polyseme.rpc.chunks.cut: [message@1]
polyseme.rpc.chunks.gather: [stream@1, message_type@2]
polyseme.rpc.chunks.mend: [stream@1]
polyseme.rpc.chunks.scatter: [head@1]
polyseme.rpc.chunks.slices: [data@1]
polyseme.rpc.connection.Client: [address@1, patience=, reached=, token=, token_file=, tls_ca=,
  tls_cert=, tls_key=, server_name=, .close]
polyseme.rpc.connection.Client.close: []
polyseme.rpc.connection.cancelling: [call@1]
polyseme.rpc.credentials.Credentials: [token@1=, token_file@2=, tls_ca@3=, tls_cert@4=, tls_key@5=,
  server_name@6=, .channel, .tls_fault]
polyseme.rpc.credentials.Credentials.channel: [address@1, options@2]
polyseme.rpc.credentials.Credentials.tls_fault: [address@1]
polyseme.rpc.embedder_client.EmbedderClient: [address@1, patience=, reached=, token=, token_file=,
  tls_ca=, tls_cert=, tls_key=, server_name=, .info, .describe, .tokenize, .align, .embed, .upload,
  .extract, .get_set, .list_sets, .read_alignments, .read_layer, .delete_set, .estimate_tuning,
  .fine_tune, .get_checkpoint, .classify, .close, .predict]
polyseme.rpc.embedder_client.EmbedderClient.align: [examples@1, settings@2]
polyseme.rpc.embedder_client.EmbedderClient.classify: [request@1, on_progress@2=]
polyseme.rpc.embedder_client.EmbedderClient.close: []
polyseme.rpc.embedder_client.EmbedderClient.delete_set: [name@1]
polyseme.rpc.embedder_client.EmbedderClient.describe: [model@1]
polyseme.rpc.embedder_client.EmbedderClient.embed: [examples@1, settings@2]
polyseme.rpc.embedder_client.EmbedderClient.estimate_tuning: [request@1]
polyseme.rpc.embedder_client.EmbedderClient.extract: [corpus@1, settings@2, on_progress@3=,
  within@4=]
polyseme.rpc.embedder_client.EmbedderClient.fine_tune: [request@1, on_progress@2=]
polyseme.rpc.embedder_client.EmbedderClient.get_checkpoint: [name@1]
polyseme.rpc.embedder_client.EmbedderClient.get_set: [name@1]
polyseme.rpc.embedder_client.EmbedderClient.info: []
polyseme.rpc.embedder_client.EmbedderClient.list_sets: []
polyseme.rpc.embedder_client.EmbedderClient.predict: [request@1, on_progress@2=]
polyseme.rpc.embedder_client.EmbedderClient.read_alignments: [name@1]
polyseme.rpc.embedder_client.EmbedderClient.read_layer: [name@1, layer@2]
polyseme.rpc.embedder_client.EmbedderClient.tokenize: [model@1, texts@2]
polyseme.rpc.embedder_client.EmbedderClient.upload: [examples@1]
polyseme.rpc.examples.example_messages: [examples@1]
polyseme.rpc.examples.read_examples: [messages@1]
polyseme.rpc.findings.stream_findings: [steps@1, event_type@2, response@3]
polyseme.rpc.following.follow: [call@1, response_type@2, on_progress@3]
polyseme.rpc.following.follow_findings: [call@1, event_type@2, on_progress@3]
polyseme.rpc.gate.Gate: [slots@1=, .turn, .watch]
polyseme.rpc.gate.Gate.turn: [context@1]
polyseme.rpc.gate.Gate.watch: [context@1, work@2]
polyseme.rpc.generator_client.GeneratorClient: [address@1, patience=, reached=, token=,
  token_file=, tls_ca=, tls_cert=, tls_key=, server_name=, .info, .describe, .generate,
  .paraphrase, .reword, .judge, .toxicity, .close]
polyseme.rpc.generator_client.GeneratorClient.close: []
polyseme.rpc.generator_client.GeneratorClient.describe: [model@1]
polyseme.rpc.generator_client.GeneratorClient.generate: [request@1, on_progress@2=]
polyseme.rpc.generator_client.GeneratorClient.info: []
polyseme.rpc.generator_client.GeneratorClient.judge: [request@1, on_progress@2=]
polyseme.rpc.generator_client.GeneratorClient.paraphrase: [request@1, on_progress@2=]
polyseme.rpc.generator_client.GeneratorClient.reword: [request@1, on_progress@2=]
polyseme.rpc.generator_client.GeneratorClient.toxicity: [request@1, on_progress@2=]
polyseme.rpc.health.Health: [services@1, .set_ready, .add_to, .on_own_port]
polyseme.rpc.health.Health.add_to: [server@1]
polyseme.rpc.health.Health.on_own_port: [ip@1, port@2]
polyseme.rpc.health.Health.set_ready: [ready@1]
polyseme.rpc.listening.address_of: [ip@1, port@2]
polyseme.rpc.listening.binding: [ip@1, port@2]
polyseme.rpc.listening.listen: [server@1, ip@2, port@3, tls@4=]
polyseme.rpc.listening.resolve: [host@1]
polyseme.rpc.logs.configure: [log_format@1]
polyseme.rpc.memory.bound_caches: []
polyseme.rpc.messages.build: [message_type@1]
polyseme.rpc.messages.from_message: [message@1, record_type@2]
polyseme.rpc.messages.to_message: [value@1, message_type@2]
polyseme.rpc.metrics.exported: [ip@1, port@2, quota@3]
polyseme.rpc.outcomes.reported: [path@1, context@2]
polyseme.rpc.replica_extraction.EmbedderReplicas: [addresses@1, patience=, reached=, .extract,
  .info, .describe]
polyseme.rpc.replica_extraction.EmbedderReplicas.describe: [model@1]
polyseme.rpc.replica_extraction.EmbedderReplicas.extract: [corpus@1, settings@2, on_progress@3=]
polyseme.rpc.replica_extraction.EmbedderReplicas.info: []
polyseme.rpc.replicas.Outage: [patience@1, .end, .count_loss, .wait]
polyseme.rpc.replicas.Outage.count_loss: []
polyseme.rpc.replicas.Outage.end: []
polyseme.rpc.replicas.Outage.wait: [cause@1]
polyseme.rpc.replicas.Replica: [address@1, server_name@2=, .address, .server_name]
polyseme.rpc.replicas.Replicas: [kind@1, addresses@2, shared_store=, patience=, reached=, .info,
  .describe]
polyseme.rpc.replicas.Replicas.describe: [model@1]
polyseme.rpc.replicas.Replicas.info: []
polyseme.rpc.replicas.is_one_server: [addresses@1]
polyseme.rpc.replicas.resolve: [addresses@1]
polyseme.rpc.secrets.find_tokens: [token@1=, file@2=]
polyseme.rpc.secrets.read_file: [file@1]
polyseme.rpc.secrets.tls_context: [ca@1, cert@2, key@3]
polyseme.rpc.server.Server: [servicers@1, host@2=, port@3=, access=, health_port=, metrics_port=,
  most_calls=, most_waiting=, most_request_bytes=, quota=, .health_address, .metrics_address,
  .stop]
polyseme.rpc.server.Server.stop: [grace@1=]
polyseme.rpc.server.Servicer: [.add_to]
polyseme.rpc.server.Servicer.add_to: [server@1]
polyseme.rpc.statuses.abort: [context@1, error@2]
polyseme.rpc.statuses.listed_type: [error@1]
polyseme.rpc.statuses.raised_remotely: [failure@1]
polyseme.rpc.tables.read_tables: [chunks@1]
polyseme.rpc.tables.table_chunks: [tables@1]
polyseme.rpc.tensors.read_tensor: [chunks@1]
polyseme.rpc.tensors.tensor_chunks: [array@1]
polyseme.sense_requests.SenseProbes: [selection@1, tasks@2=, split@3=, l2@4=, passes@5=,
  tuning_rows@6=, resamples@7=, seed@8=, refit@9=, .selection, .tasks, .split, .l2, .passes,
  .tuning_rows, .resamples, .seed, .refit, plain_adam@10=, .plain_adam]
polyseme.senses: [semcor@1, model@2=, wordnet=, every=, layers=, pooling=, precision=, tasks=,
  splits=, l2=, passes=, tuning_rows=, resamples=, seed=, refit=, strict=, store=, device=,
  embedder=, analyzer=, generator=, backend=, start_token=, plain_adam=, tagger=, save_tagger=,
  probes=, tagger_layers=, gloss_model=, where=, by=, repeat_text=]
polyseme.store.Store: [root@1=, .id, .write_corpus, .read_corpus, .set_names, .list_sets,
  .set_folder, .create_set, .find_set, .open_set, .open_selection, .open_labelled, .remove_set,
  .has_corpus]
polyseme.store.Store.create_set: [plan@1]
polyseme.store.Store.find_set: [family@1, wanted@2]
polyseme.store.Store.has_corpus: [name@1]
polyseme.store.Store.list_sets: []
polyseme.store.Store.open_labelled: [name@1, corpus@2=]
polyseme.store.Store.open_selection: [selection@1]
polyseme.store.Store.open_set: [name@1]
polyseme.store.Store.read_corpus: [name@1]
polyseme.store.Store.remove_set: [name@1]
polyseme.store.Store.set_folder: [name@1]
polyseme.store.Store.set_names: []
polyseme.store.Store.write_corpus: [examples@1]
polyseme.store.StoredSet: [folder@1, .kept, .targets, .texts, .layer, .blocks, .token_sums,
  .tokens]
polyseme.store.StoredSet.blocks: [layers@1]
polyseme.store.StoredSet.layer: [layer@1]
polyseme.store.StoredSet.targets: []
polyseme.store.StoredSet.texts: []
polyseme.store.StoredSet.token_sums: [layer@1]
polyseme.store.StoredSet.tokens: [layer@1]
polyseme.store.checkpoints.Checkpoints: [store@1, .names, .has, .folder, .workspace, .answers,
  .publishing, .remove]
polyseme.store.checkpoints.Checkpoints.answers: [name@1]
polyseme.store.checkpoints.Checkpoints.folder: [name@1]
polyseme.store.checkpoints.Checkpoints.has: [name@1]
polyseme.store.checkpoints.Checkpoints.names: []
polyseme.store.checkpoints.Checkpoints.publishing: [info@1]
polyseme.store.checkpoints.Checkpoints.remove: [name@1]
polyseme.store.checkpoints.Checkpoints.workspace: [name@1]
polyseme.store.checkpoints.checkpoint_damage: [folder@1]
polyseme.store.checkpoints.checkpoint_name: [digest@1]
polyseme.store.checkpoints.is_checkpoint_name: [name@1]
polyseme.store.checkpoints.read_checkpoint: [folder@1]
polyseme.store.claims.Claims: [folder@1, .share, .clear]
polyseme.store.claims.Claims.clear: [number@1]
polyseme.store.claims.Claims.share: [numbers@1, published@2, held@3]
polyseme.store.corpora.read_corpus: [path@1]
polyseme.store.corpora.write_corpus: [folder@1, examples@2]
polyseme.store.documents.read_document: [path@1]
polyseme.store.documents.write_document: [path@1, content@2]
polyseme.store.folder.checked_name: [name@1]
polyseme.store.hashed_folders.changed_files: [folder@1, hashes@2]
polyseme.store.hashed_folders.record_files: [record@1]
polyseme.store.outline.file_parts: [describe@1, arrays@2, before@3]
polyseme.store.parts.clear: [store@1, part@2]
polyseme.store.parts.size_bytes: [folder@1]
polyseme.store.plans.SetPlan: [model@1, settings@2, targets_digest@3, examples@4, shards@5,
  precision@6=, .model, .settings, .targets_digest, .examples, .shards, .precision, .name, .write,
  .read]
polyseme.store.plans.SetPlan.read: [path@1]
polyseme.store.plans.SetPlan.write: [path@1]
polyseme.store.plans.family_name: [model@1, settings@2, targets@3, precision@4]
polyseme.store.plans.serves: [stored@1, wanted@2]
polyseme.store.reading.TextTokens: [text@1, spans@2, vectors@3, .text, .spans, .vectors]
polyseme.store.reading.TokenSums: [counts@1, sums@2, squares@3, .counts, .sums, .squares]
polyseme.store.sets.SetFolder: [path@1, plan@2, .info, .intact_shards, .count_published,
  .has_shard, .damage, .discard_damage, .discard_unplanned, .claim_shards, .publish, .whole, .seal,
  .corpora, .note_corpus]
polyseme.store.sets.SetFolder.claim_shards: [numbers@1, claims@2]
polyseme.store.sets.SetFolder.count_published: []
polyseme.store.sets.SetFolder.damage: []
polyseme.store.sets.SetFolder.discard_damage: []
polyseme.store.sets.SetFolder.discard_unplanned: []
polyseme.store.sets.SetFolder.has_shard: [number@1]
polyseme.store.sets.SetFolder.info: []
polyseme.store.sets.SetFolder.intact_shards: []
polyseme.store.sets.SetFolder.note_corpus: [name@1]
polyseme.store.sets.SetFolder.publish: [number@1, shard@2, await_layer@3=]
polyseme.store.sets.SetFolder.seal: []
polyseme.store.sets.SetFolder.whole: []
polyseme.store.sets.ShardFile: [number@1, rows@2, sha256_prefix@3, path@4, .number, .rows,
  .sha256_prefix, .path, .intact]
polyseme.store.sets.ShardFile.intact: []
polyseme.store.shards.Shard: [texts@1, targets@2, layers@3, token_counts@4, token_sums@5=,
  token_layers@6=, token_spans@7=, .texts, .targets, .layers, .token_counts, .token_sums,
  .token_layers, .token_spans, .rows, .arrays, .check_finite]
polyseme.store.shards.Shard.arrays: []
polyseme.store.shards.Shard.check_finite: []
polyseme.store.shards.Target: [example@1, text@2, spans@3, alignment@4, .example, .text, .spans,
  .alignment]
polyseme.store.shards.read_targets: [file@1]
polyseme.store.shards.read_texts: [file@1]
polyseme.store.shards.shard_parts: [shard@1, await_layer@2]
polyseme.store.shards.text_numbers: [path@1]
polyseme.substitutes: [corpus@1, model@2=, top=, sense=, word=, group=, shuffles=, seed=,
  start_token=, precision=, where=, by=, text_column=, target_column=, start_column=, end_column=,
  repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=, mask_token=,
  index_column=, exact_targets=, text_language=, segment=, saved_reading=, store=, device=,
  embedder=, analyzer=, generator=, backend=]
polyseme.surprisal: [corpus@1, model@2=, group=, window=, start_token=, precision=, where=, by=,
  text_column=, target_column=, start_column=, end_column=, repeated=, all_words=, strict=,
  offsets=, encoding=, sheet=, exact_labels=, mask_token=, index_column=, exact_targets=,
  text_language=, segment=, saved_reading=, store=, device=, embedder=, analyzer=, generator=,
  backend=]
polyseme.tag: [corpus@1, tagger, gold=, model=, where=, by=, text_column=, target_column=,
  start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=,
  exact_labels=, mask_token=, index_column=, exact_targets=, text_language=, segment=,
  saved_reading=, store=, device=, embedder=, analyzer=, generator=, backend=]
polyseme.target_rows.describe_rows: [corpus@1, alignments@2]
polyseme.target_rows.flatten_rows: [rows@1]
polyseme.target_rows.making_room: [rows@1, names@2]
polyseme.telemetry.opt_out: []
polyseme.tuning_requests.CheckpointInfo: [name@1, labels@2, marking@3, request@4, base@5,
  data_digest@6, training_rows@7, epochs@8, best_epoch@9, losses@10, version@11, .name, .labels,
  .marking, .request, .base, .data_digest, .training_rows, .epochs, .best_epoch, .losses, .version]
polyseme.tuning_requests.Classification: [checkpoint@1, corpus@2, target_only@3=, .checkpoint,
  .corpus, .target_only]
polyseme.tuning_requests.Classified: [labels@1, alignments@2, probabilities@3, .labels,
  .alignments, .probabilities]
polyseme.tuning_requests.Epoch: [train_loss@1, train_accuracy@2, validation_loss@3,
  validation_accuracy@4, .train_loss, .train_accuracy, .validation_loss, .validation_accuracy]
polyseme.tuning_requests.FineTuning: [model@1, train@2, validation@3, label@4=, unmarked@5=,
  recipe@6=, seed@7=, .model, .train, .validation, .label, .unmarked, .recipe, .seed]
polyseme.tuning_requests.Recipe: [epochs@1=, batch_size@2=, learning_rate@3=, max_tokens@4=,
  keep_case@5=, precision@6=, .epochs, .batch_size, .learning_rate, .max_tokens, .keep_case,
  .precision]
polyseme.tuning_requests.TuningEstimate: [steps@1, steps_left@2, seconds_left@3, .steps,
  .steps_left, .seconds_left]
polyseme.tuning_requests.parse_seeds: [seeds@1, first@2=]
polyseme_analyzer.engine.AnalyzerEngine: [store@1, device@2=, .info, .similarity, .separability,
  .cohesion, .senses, .probe, .apply_probe, .fit_probe, .baselines, .compare, .robustness,
  .upload_probe, .read_probe, .run, .list_analyses]
polyseme_analyzer.engine.AnalyzerEngine.apply_probe: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.baselines: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.cohesion: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.compare: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.fit_probe: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.info: []
polyseme_analyzer.engine.AnalyzerEngine.list_analyses: []
polyseme_analyzer.engine.AnalyzerEngine.probe: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.read_probe: [name@1]
polyseme_analyzer.engine.AnalyzerEngine.robustness: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.run: [analysis@1, request@2, on_progress@3=]
polyseme_analyzer.engine.AnalyzerEngine.senses: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.separability: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.similarity: [request@1, on_progress@2=]
polyseme_analyzer.engine.AnalyzerEngine.upload_probe: [content@1]
polyseme_embedder.engine.EmbedderEngine: [store@1, device@2=, catalog@3=, backend=, batch_tokens=,
  loaded_models=, .info, .describe, .tokenize, .align, .embed, .upload, .extract, .get_set,
  .list_sets, .read_alignments, .read_layer, .delete_set, .estimate_tuning, .fine_tune,
  .get_checkpoint, .classify, .tokenize_each, .predict]
polyseme_embedder.engine.EmbedderEngine.align: [examples@1, settings@2]
polyseme_embedder.engine.EmbedderEngine.classify: [request@1, on_progress@2=]
polyseme_embedder.engine.EmbedderEngine.delete_set: [name@1]
polyseme_embedder.engine.EmbedderEngine.describe: [model@1]
polyseme_embedder.engine.EmbedderEngine.embed: [examples@1, settings@2]
polyseme_embedder.engine.EmbedderEngine.estimate_tuning: [request@1]
polyseme_embedder.engine.EmbedderEngine.extract: [corpus@1, settings@2, on_progress@3=, within@4=]
polyseme_embedder.engine.EmbedderEngine.fine_tune: [request@1, on_progress@2=]
polyseme_embedder.engine.EmbedderEngine.get_checkpoint: [name@1]
polyseme_embedder.engine.EmbedderEngine.get_set: [name@1]
polyseme_embedder.engine.EmbedderEngine.info: []
polyseme_embedder.engine.EmbedderEngine.list_sets: []
polyseme_embedder.engine.EmbedderEngine.predict: [request@1, on_progress@2=]
polyseme_embedder.engine.EmbedderEngine.read_alignments: [name@1]
polyseme_embedder.engine.EmbedderEngine.read_layer: [name@1, layer@2]
polyseme_embedder.engine.EmbedderEngine.tokenize: [model@1, texts@2]
polyseme_embedder.engine.EmbedderEngine.tokenize_each: [model@1, texts@2]
polyseme_embedder.engine.EmbedderEngine.upload: [examples@1]
polyseme_flows.aspect.AspectSettings: [.train, .val, .tests, .pairs, .label, .models, .methods,
  .seeds, .layers, .pooling, .recipe, .resamples, .save_probe, .reading, .fine_tunes,
  .probe_precision, .start_token, .embedding, .repeat_text]
polyseme_flows.aspect.AspectSettings.embedding: [model@1]
polyseme_flows.checking.Checked: [source@1, model@2, reading@3, rows@4, labels@5, duplicates@6,
  skipped@7, warnings@8, size_bytes@9, .source, .model, .reading, .rows, .labels, .duplicates,
  .skipped, .warnings, .size_bytes, written@10=, .written]
polyseme_flows.compare.CompareSettings: [.corpus, .models, .options, .layers, .pooling, .precision,
  .reading, .start_token, .embedding, .repeat_text]
polyseme_flows.compare.CompareSettings.embedding: [model@1]
polyseme_flows.embed.EmbedStudySettings: [.corpus, .models, .layers, .pooling, .special_tokens,
  .window, .random_weights, .reading, .precision, .of_model, .start_token, .embedding,
  .repeat_text]
polyseme_flows.embed.EmbedStudySettings.embedding: [model@1]
polyseme_flows.embed.EmbedStudySettings.of_model: [model@1]
polyseme_flows.idioms.IdiomSettings: [.corpus, .models, .protocol, .usages, .usage_column, .layers,
  .pooling, .resamples, .seed, .reading, .note, .precision, .group, .start_token, .embedding,
  .repeat_text]
polyseme_flows.idioms.IdiomSettings.embedding: [model@1]
polyseme_flows.judge.JudgeSettings: [.pairs, .models, .columns, .label, .precision, .seed,
  .reading, .fact_check, .judge_threshold, .second_judge, .language]
polyseme_flows.paraphrase.ParaphraseSettings: [.corpora, .models, .decodings, .examples,
  .example_sets, .starts, .grid, .prompt_file, .prefix, .max_new_tokens, .candidates, .judge_model,
  .trust_judge, .toxicity_model, .toxicity_label, .max_toxicity, .language, .review, .precision,
  .batch_size, .seed, .reading, .fact_check, .judge_threshold, .second_judge, .openings, .offer]
polyseme_flows.probe.ProbeSettings: [.corpus, .options, .test, .models, .layers, .pooling,
  .random_weights, .save_probe, .reading, .precision, .cross_validates, .start_token, .embedding,
  .label_as, .repeat_text]
polyseme_flows.probe.ProbeSettings.embedding: [model@1]
polyseme_flows.report.figures.colour: [number@1]
polyseme_flows.report.figures.curve: [axes@1, rows@2, column@3, label@4, color@5]
polyseme_flows.report.figures.layer_axis: [axes@1]
polyseme_flows.report.layout.panels: [count@1=, size=, least=, lines=, sharex=, sharey=]
polyseme_flows.report.legends.legend_below: [figure@1, columns]
polyseme_flows.report.page.Page: [result@1, title@2, .section, .text, .figure, .table, .widget,
  .html, .figure_files, .paper_table, .methods, .methods_of, .paper]
polyseme_flows.report.page.Page.figure: [name@1, draw@2, caption@3, shown=]
polyseme_flows.report.page.Page.figure_files: []
polyseme_flows.report.page.Page.html: []
polyseme_flows.report.page.Page.methods: [sentences@1, bibtex@2=]
polyseme_flows.report.page.Page.methods_of: [part@1]
polyseme_flows.report.page.Page.paper: []
polyseme_flows.report.page.Page.paper_table: [name@1, table@2, caption@3]
polyseme_flows.report.page.Page.section: [heading@1]
polyseme_flows.report.page.Page.table: [table@1, caption@2, most=, folded=]
polyseme_flows.report.page.Page.text: [paragraph@1]
polyseme_flows.report.page.Page.widget: [template@1, data@2]
polyseme_flows.report.phrases.short_names: [models@1]
polyseme_flows.reword.RewordSettings: [.corpus, .label, .group, .models, .layers, .pooling,
  .precision, .generator_model, .judge_model, .trust_judge, .min_distance, .copy_penalties,
  .num_beams, .max_new_tokens, .generator_precision, .batch_size, .folds, .resamples, .seed,
  .reading, .request, .probe_options, .start_token, .embedding, .fact_check, .judge_threshold,
  .second_judge, .openings, .repeat_text]
polyseme_flows.reword.RewordSettings.embedding: [model@1]
polyseme_flows.reword.RewordSettings.probe_options: []
polyseme_flows.reword.RewordSettings.request: [sentences@1, copy_penalty@2, openings@3=,
  language@4=]
polyseme_flows.senses.SenseSettings: [.semcor, .wordnet, .every, .models, .layers, .pooling,
  .tasks, .splits, .l2, .passes, .tuning_rows, .resamples, .seed, .refit, .strict, .precision,
  .start_token, .embedding, .plain_adam, .tagger, .save_tagger, .probes, .tagger_layers,
  .gloss_model, .reading, .has_tagger, .repeat_text]
polyseme_flows.senses.SenseSettings.embedding: [model@1]
polyseme_flows.services.Services: [embedder@1, analyzer@2, on_progress@3=, generator@4=, .embedder,
  .analyzer, .on_progress, .generator, .check_shared_store]
polyseme_flows.services.Services.check_shared_store: []
polyseme_flows.services.Services.on_progress: [progress@1]
polyseme_flows.serving.start_server: [services@1, store@2, host=, port=, device=, models=,
  allowed_models=, backend=]
polyseme_flows.settings.EncoderSettings: [.models, .layers, .pooling, .start_token, .precision,
  .embedding, .repeat_text]
polyseme_flows.settings.EncoderSettings.embedding: [model@1]
polyseme_flows.steps.check_models: [services@1, models@2, layers@3]
polyseme_flows.steps.embed_corpus: [services@1, corpus@2, settings@3, strict@4=]
polyseme_flows.steps.labelled.narrowed: [corpus@1, columns@2]
polyseme_flows.steps.sign: [study@1, embedded@2]
polyseme_flows.steps.stack_models: [tables@1]
polyseme_flows.study.Measure: [table@1, column@2, keys@3=, interval@4=, .table, .column, .keys,
  .interval, .named]
polyseme_flows.study.Measure.named: [table@1, column@2, keys@3=]
polyseme_flows.study.Outcome: [finding@1, tables@2, skipped@3, warnings@4, signature@5, .finding,
  .tables, .skipped, .warnings, .signature]
polyseme_flows.study.Parts: [measures@1=, rows@2=, own@3=, .measures, .rows, .own]
polyseme_flows.study.Study: [name@1, settings@2, check@3, method@4, report@5, headline@6=,
  protect@7=, protect_ahead@8=, mention@9=, always_saves@10=, .name, .settings, .check, .method,
  .report, .headline, .protect, .protect_ahead, .mention, .always_saves, .of_package, .function,
  .define, .run, .run_on, .write_settings, .read_settings, parts@11=, .parts, .verify, .render,
  .reading, .corpus_setting]
polyseme_flows.study.Study.define: [parser@1]
polyseme_flows.study.Study.of_package: [package@1, settings@2]
polyseme_flows.study.Study.read_settings: [values@1, source@2]
polyseme_flows.study.Study.render: [result@1]
polyseme_flows.study.Study.run: [settings@1, endpoints@2]
polyseme_flows.study.Study.run_on: [settings@1, services@2]
polyseme_flows.study.Study.verify: [settings@1, services@2]
polyseme_flows.study.Study.write_settings: [settings@1]
polyseme_generator.engine.GeneratorEngine: [store@1, device@2=, catalog@3=, .info, .describe,
  .generate, .paraphrase, .reword, .judge, .toxicity]
polyseme_generator.engine.GeneratorEngine.describe: [model@1]
polyseme_generator.engine.GeneratorEngine.generate: [request@1, on_progress@2=]
polyseme_generator.engine.GeneratorEngine.info: []
polyseme_generator.engine.GeneratorEngine.judge: [request@1, on_progress@2=]
polyseme_generator.engine.GeneratorEngine.paraphrase: [request@1, on_progress@2=]
polyseme_generator.engine.GeneratorEngine.reword: [request@1, on_progress@2=]
polyseme_generator.engine.GeneratorEngine.toxicity: [request@1, on_progress@2=]
