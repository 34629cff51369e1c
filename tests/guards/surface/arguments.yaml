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
polyseme.embed: [corpus@1, model@2=, layers=, pooling=, precision=, special_tokens=, window=,
  random_weights=, text_column=, target_column=, start_column=, end_column=, repeated=, all_words=,
  strict=, offsets=, encoding=, sheet=, exact_labels=, store=, device=, embedder=, analyzer=,
  generator=, backend=, start_token=, mask_token=, index_column=, exact_targets=, text_language=,
  segment=, saved_reading=, where=, by=, repeat_text=]
polyseme.export_set: [name@1, out@2, format@3=, layers=, corpus=, store=]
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
polyseme.load_result: [out@1]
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
polyseme.read_corpus: [source@1, options@2=]
polyseme.relatedness: [pairs@1, model@2=, rating, test=, rater=, same=, word=, seed=, layers=,
  pooling=, start_token=, precision=, where=, by=, text_column=, target_column=, start_column=,
  end_column=, repeated=, all_words=, strict=, offsets=, encoding=, sheet=, exact_labels=,
  mask_token=, index_column=, exact_targets=, text_language=, segment=, saved_reading=, store=,
  device=, embedder=, analyzer=, generator=, backend=, repeat_text=]
polyseme.reword: [corpus@1, model@2=, label, group=, layers=, pooling=, precision=,
  generator_model=, judge_model=, trust_judge=, min_distance=, copy_penalty=, num_beams=,
  max_new_tokens=, generator_precision=, batch_size=, folds=, resamples=, seed=, text_column=,
  target_column=, start_column=, end_column=, repeated=, all_words=, strict=, offsets=, encoding=,
  sheet=, exact_labels=, store=, device=, embedder=, analyzer=, generator=, backend=, start_token=,
  mask_token=, index_column=, exact_targets=, text_language=, segment=, saved_reading=, openings=,
  where=, by=, fact_check=, judge_threshold=, second_judge=, repeat_text=]
polyseme.reword_requests.RobustnessRequest: [originals@1, rewordings@2, options@3, .originals,
  .rewordings, .options]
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
