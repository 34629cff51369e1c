Analyzer.ApplyProbe/predictions: [example, predicted, probability]
Analyzer.Baselines/predictions: [test, example, majority, lookup, bag_of_words, cnn]
Analyzer.Cohesion/cohesion: [expression, layer, usage, cosine, raw_cosine, n]
Analyzer.Cohesion/cohesion_summary: [layer, kind, pairs, cosine, low, high, raw_cosine, n]
Analyzer.Cohesion/cohesion_test: [layer, difference, low, high, p_value, n]
Analyzer.Compare/geometry: [model, layer, anisotropy, anisotropy_low, anisotropy_high,
  self_similarity, self_similarity_low, self_similarity_high, corrected_self_similarity,
  corrected_self_similarity_low, corrected_self_similarity_high, top_dimensions,
  top_dimensions_low, top_dimensions_high, top_components, top_components_low, top_components_high,
  farthest_rows, constant, width, n, n_words]
Analyzer.Compare/matched: [model_a, layer_a, model_b, layer_b, cka, cka_low, cka_high, rsa,
  rsa_low, rsa_high, cka_shuffled, rsa_shuffled, cka_same_word, rsa_same_word, single_words, n,
  n_rsa]
Analyzer.Compare/similarity: [model_a, layer_a, model_b, layer_b, cka, cka_low, cka_high, rsa,
  rsa_low, rsa_high, n, n_rsa]
Analyzer.Compare/targets: [model_a, layer_a, model_b, layer_b, example, nearest_a, nearest_b, rsa]
Analyzer.Compare/unused: [example, reason, faulty]
Analyzer.FitProbe/layers: [layer, strength, validation_accuracy, validation_loss, chosen]
Analyzer.FitProbe/learning_curve: [n_train, train_accuracy, validation_accuracy]
Analyzer.FitProbe/saved: [probe, layer, converged]
Analyzer.Probe/best: [layer, accuracy, low, high, n, majority, lookup, layer_0, control_accuracy,
  selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy, n_new_words, layers,
  chance, shuffled, baseline, gain, gain_low, gain_high]
Analyzer.Probe/classes: [label, precision, recall, f1, n, n_predicted]
Analyzer.Probe/confusion: [label, predicted, n]
Analyzer.Probe/controls: [control, accuracy, low, high, gain, gain_low, gain_high]
Analyzer.Probe/outcomes: [group, inflation, chosen, "0", "1"]
Analyzer.Probe/predictions: [example, fold, layer, label, predicted, probability]
Analyzer.Probe/probe: [layer, accuracy, low, high, n, majority, lookup, layer_0, control_accuracy,
  selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy, n_new_words,
  validation_accuracy, strength, converged, chance]
Analyzer.Probe/saved: [probe, layer, converged]
Analyzer.Probe/tuning: [layer, fold, strength, validation_accuracy, validation_loss, chosen,
  n_train, n_validation, n_test]
Analyzer.Probe/unused: [example, reason, faulty]
Analyzer.Robustness/augmentation: [layer, originals_only, originals_only_low, originals_only_high,
  with_rewordings, with_rewordings_low, with_rewordings_high, with_copies, with_copies_low,
  with_copies_high, gain, gain_low, gain_high, gain_over_copies, gain_over_copies_low,
  gain_over_copies_high, n, majority, lookup]
Analyzer.Robustness/best_augmentation: [layers, originals_only, originals_only_low,
  originals_only_high, with_rewordings, with_rewordings_low, with_rewordings_high, with_copies,
  with_copies_low, with_copies_high, gain, gain_low, gain_high, gain_over_copies,
  gain_over_copies_low, gain_over_copies_high, n, majority, lookup]
Analyzer.Robustness/best_transfer: [layers, originals, originals_low, originals_high, rewordings,
  rewordings_low, rewordings_high, change, change_low, change_high, agreement, agreement_low,
  agreement_high, n, majority, lookup]
Analyzer.Robustness/distances: [rewording, layer, moved, same_label, other_label]
Analyzer.Robustness/movement: [layer, moved, moved_low, moved_high, same_label, same_label_low,
  same_label_high, other_label, other_label_low, other_label_high, margin, margin_low, margin_high,
  n, among]
Analyzer.Robustness/predictions: [rewording, fold, layer, label, of_source, of_rewording]
Analyzer.Robustness/transfer: [layer, originals, originals_low, originals_high, rewordings,
  rewordings_low, rewordings_high, change, change_low, change_high, agreement, agreement_low,
  agreement_high, n, majority, lookup]
Analyzer.Senses/correlations: [layer, split, task, metric, entropy_rank, measure, spearman, p,
  bins]
Analyzer.Senses/examples: [layer, split, task, row, document, word, lemma, frequency, entropy_rank,
  truth, static, contextual, whitened, outcome, n, text, start, end, sentence]
Analyzer.Senses/frequency: [layer, split, task, metric, entropy_rank, bin, frequency, entropy, n,
  static, contextual, whitened, contextualization, normalization, lookup, ceiling, over_lookup]
Analyzer.Senses/gains: [layer, split, task, metric, gain, penalty, value, low, high, n]
Analyzer.Senses/layer_differences: [layer, split, task, representation, metric, minus_layer, value,
  low, high, n]
Analyzer.Senses/penalties: [layer, split, task, metric, l2, measure, value, low, high, n,
  training_rows]
Analyzer.Senses/predictions: [layer, split, task, row, document, word, lemma, frequency,
  entropy_rank, truth, static, contextual, whitened, sentence]
Analyzer.Senses/senses: [layer, split, task, representation, metric, value, low, high, n, lookup,
  majority, ceiling, l2, threshold, discount, plain_value, converged, shared_value, shared_l2,
  training_rows, method, iterations, over_lookup, over_lookup_low, over_lookup_high,
  frequent_sense, over_frequent_sense, over_frequent_sense_low, over_frequent_sense_high]
Analyzer.Separability/boundaries: [expression, layer, weight_x, weight_y, intercept]
Analyzer.Separability/projections: [expression, layer, occurrence, usage, x, y]
Analyzer.Separability/separability: [expression, layer, train_accuracy, shuffled_train_accuracy, n,
  n_first, n_second, held_out_accuracy, low, high, shuffled_held_out_accuracy, p_value, p_adjusted,
  corrected_accuracy]
Analyzer.Separability/separability_by_layer: [layer, n_expressions, held_out_accuracy, low, high,
  n_significant, shuffled_held_out_accuracy, train_accuracy, shuffled_train_accuracy, n_separated,
  n_held_out, inflation]
Analyzer.Similarity/similarity: [expression, layer, cosine, raw_cosine, n, n_first, n_second, low,
  high, shuffled_cosine, p_value, p_adjusted, cv_cosine, cv_cosine_low, cv_cosine_high, n_groups]
Analyzer.Similarity/similarity_by_layer: [layer, n_expressions, cosine, low, high, n_significant,
  shuffled_cosine, raw_cosine, min_cosine, max_cosine, cv_cosine, cv_cosine_low, cv_cosine_high,
  n_cv, n_testable, inflation]
Generator.Generate/generations: [prompt, rank, text, score, finished]
Generator.Judge/scores: [score, reason]
Generator.Paraphrase/candidates: [sentence, prompt, decoding, rank, output, score, text, formatted,
  finished]
Generator.Paraphrase/skipped: [sentence, reason]
Generator.Reword/candidates: [sentence, rank, text, score]
Generator.Reword/skipped: [sentence, reason]
Generator.Reword/spans: [candidate, start, end]
Generator.Toxicity/toxicity: [toxicity, reason]
aspect/aspect: [model, method, test_set, accuracy, low, high, n, macro_f1, collapsed, seeds,
  seed_std, seed_min, seed_max, majority, lookup, gain, gain_low, gain_high]
aspect/baselines: [method, test_set, accuracy, low, high, n, macro_f1, collapsed, seeds, seed_std,
  seed_min, seed_max]
aspect/checkpoints: [model, method, seed, checkpoint, marking, precision, epochs, best_epoch,
  n_train]
aspect/classes: [model, method, test_set, label, precision, recall, f1, n, n_predicted]
aspect/confusion: [model, method, test_set, label, predicted, n]
aspect/differences: [test_set, model_a, method_a, model_b, method_b, difference, low, high, p,
  p_raw, n]
aspect/epochs: [model, method, seed, epoch, train_loss, train_accuracy, validation_loss,
  validation_accuracy, chosen]
aspect/layers: [model, method, seed, layer, strength, validation_accuracy, validation_loss, chosen]
aspect/learning_curve: [model, method, seed, n_train, train_accuracy, validation_accuracy]
aspect/misclassified: [model, method, seed, test_set, row, line, left, target, right, label,
  seen_sentence, seen_verb, predicted, probability, verb_only, sentence, verb]
aspect/overlap: [test_set, n, sentences, sentences_in_training, verbs, verbs_in_training,
  rows_with_seen_sentence, rows_with_seen_verb, rows_in_training]
aspect/pairs: [model, method, test_set, pairs, both_right, both_right_low, both_right_high,
  told_apart, told_apart_low, told_apart_high, sentence_accuracy]
aspect/predictions: [model, method, seed, test_set, row, line, left, target, right, label,
  seen_sentence, seen_verb, predicted, probability, verb_only, sentence, verb]
aspect/probes: [model, method, seed, probe, layer, converged]
aspect/seeds: [model, method, test_set, seed, accuracy, macro_f1, commonest_prediction, its_share,
  collapsed]
aspect/skipped: [row, line, reason, text, file]
aspect/steps: [model, method, seed, step, epoch, loss]
aspect/unseen: [model, method, test_set, subset, accuracy, low, high, n]
aspect/verb_only: [model, method, test_set, accuracy, low, high, n, whole_sentence, drop, drop_low,
  drop_high]
change/baselines: [baseline, spearman, low, high, n]
change/change: [model, word, layer, distance, low, high, p, p_raw, within_first, within_second,
  excess, n, n_first, n_second]
change/gold: [model, layer, spearman, low, high, n, spearman_excess, spearman_excess_low,
  spearman_excess_high, spearman_within, spearman_within_low, spearman_within_high]
change/gold_overall: [model, spearman, low, high, n, spearman_excess, spearman_excess_low,
  spearman_excess_high, spearman_within, spearman_within_low, spearman_within_high]
change/periods: [column, first, second]
change/skipped: [row, line, reason, text]
change/uses: [model, row, line, word, period, left, target, right, distinctness, x, y, text,
  change_graded]
change/words: [model, word, distance, low, high, p, p_raw, within_first, within_second, excess, n,
  n_first, n_second, form_shift, p_same_form, shuffles, gold]
check/duplicates: [row, line, first_row, first_line]
check/rows: [expression, usage, sentence, text, start, end, spans, surface, tokens, flags,
  window_start, window_end, row, line, doubts]
check/skipped: [row, line, reason, text]
compare/geometry: [model, layer, anisotropy, anisotropy_low, anisotropy_high, self_similarity,
  self_similarity_low, self_similarity_high, corrected_self_similarity,
  corrected_self_similarity_low, corrected_self_similarity_high, top_dimensions,
  top_dimensions_low, top_dimensions_high, top_components, top_components_low, top_components_high,
  farthest_rows, constant, width, n, n_words]
compare/matched: [model_a, layer_a, model_b, layer_b, cka, cka_low, cka_high, rsa, rsa_low,
  rsa_high, cka_shuffled, rsa_shuffled, cka_same_word, rsa_same_word, single_words, n, n_rsa]
compare/similarity: [model_a, layer_a, model_b, layer_b, cka, cka_low, cka_high, rsa, rsa_low,
  rsa_high, n, n_rsa]
compare/skipped: [row, line, reason, text]
compare/targets: [model_a, layer_a, model_b, layer_b, rsa, row, line, left, target, right,
  nearest_a, nearest_b, expression, usage, sentence]
embed/rows: [model, expression, usage, sentence, text, start, end, spans, surface, tokens, flags,
  window_start, window_end, row, line, doubts]
embed/sets: [model, set, layers, n]
embed/skipped: [row, line, reason, text]
functions/apply_probe: [expression, usage, sentence, text, start, end, surface, flags, row, line,
  predicted, probability, reason, doubts]
functions/classify: [expression, usage, sentence, text, start, end, surface, flags, row, line,
  predicted, probability, reason, doubts]
functions/embed: [expression, usage, sentence, text, start, end, spans, surface, tokens, flags,
  window_start, window_end, row, line, doubts]
functions/generate: [prompt, rank, text, score, finished]
functions/grid: [cell, study, corpus, model, state, finding, signature, error]
idioms of two models/boundaries: [model, expression, layer, weight_x, weight_y, intercept]
idioms of two models/cohesion: [model, expression, layer, usage, cosine, raw_cosine, n]
idioms of two models/cohesion_summary: [model, layer, kind, pairs, cosine, low, high, raw_cosine,
  n]
idioms of two models/cohesion_test: [model, layer, difference, low, high, p_value, n]
idioms of two models/differences: [measure, between, model_a, layer_a, model_b, layer_b, n,
  difference, low, high, p_value, p_adjusted]
idioms of two models/left_out: [row, line, reason, text]
idioms of two models/projections: [model, expression, layer, occurrence, usage, x, y]
idioms of two models/sentences: [occurrence, expression, usage, row, line, sentence, start, end]
idioms of two models/separability: [model, expression, layer, train_accuracy,
  shuffled_train_accuracy, n, n_first, n_second, held_out_accuracy, low, high,
  shuffled_held_out_accuracy, p_value, p_adjusted, corrected_accuracy]
idioms of two models/separability_by_layer: [model, layer, n_expressions, held_out_accuracy, low,
  high, n_significant, shuffled_held_out_accuracy, train_accuracy, shuffled_train_accuracy,
  n_separated, n_held_out, inflation]
idioms of two models/similarity: [model, expression, layer, cosine, raw_cosine, n, n_first,
  n_second, low, high, shuffled_cosine, p_value, p_adjusted, cv_cosine, cv_cosine_low,
  cv_cosine_high, n_groups]
idioms of two models/similarity_by_layer: [model, layer, n_expressions, cosine, low, high,
  n_significant, shuffled_cosine, raw_cosine, min_cosine, max_cosine, cv_cosine, cv_cosine_low,
  cv_cosine_high, n_cv, n_testable, inflation]
idioms of two models/skipped: [row, line, reason, text]
idioms of two models/usages: [order, usage, n]
idioms-paper/boundaries: [model, expression, layer, weight_x, weight_y, intercept]
idioms-paper/cohesion: [model, expression, layer, usage, cosine, raw_cosine, n]
idioms-paper/cohesion_summary: [model, layer, kind, pairs, cosine, low, high, raw_cosine, n]
idioms-paper/cohesion_test: [model, layer, difference, low, high, p_value, n]
idioms-paper/differences: [measure, between, model_a, layer_a, model_b, layer_b, n, difference,
  low, high, p_value, p_adjusted]
idioms-paper/left_out: [row, line, reason, text]
idioms-paper/projections: [model, expression, layer, occurrence, usage, x, y]
idioms-paper/sentences: [occurrence, expression, usage, row, line, sentence, start, end]
idioms-paper/separability: [model, expression, layer, train_accuracy, shuffled_train_accuracy, n,
  n_first, n_second, held_out_accuracy, low, high, shuffled_held_out_accuracy, p_value, p_adjusted,
  corrected_accuracy]
idioms-paper/separability_by_layer: [model, layer, n_expressions, held_out_accuracy, low, high,
  n_significant, shuffled_held_out_accuracy, train_accuracy, shuffled_train_accuracy, n_separated,
  n_held_out, inflation]
idioms-paper/similarity: [model, expression, layer, cosine, raw_cosine, n, n_first, n_second, low,
  high, shuffled_cosine, p_value, p_adjusted, cv_cosine, cv_cosine_low, cv_cosine_high, n_groups]
idioms-paper/similarity_by_layer: [model, layer, n_expressions, cosine, low, high, n_significant,
  shuffled_cosine, raw_cosine, min_cosine, max_cosine, cv_cosine, cv_cosine_low, cv_cosine_high,
  n_cv, n_testable, inflation]
idioms-paper/skipped: [row, line, reason, text]
idioms-paper/usages: [order, usage, n]
idioms/boundaries: [model, expression, layer, weight_x, weight_y, intercept]
idioms/cohesion: [model, expression, layer, usage, cosine, raw_cosine, n]
idioms/cohesion_summary: [model, layer, kind, pairs, cosine, low, high, raw_cosine, n]
idioms/cohesion_test: [model, layer, difference, low, high, p_value, n]
idioms/differences: [measure, between, model_a, layer_a, model_b, layer_b, n, difference, low,
  high, p_value, p_adjusted]
idioms/left_out: [row, line, reason, text]
idioms/projections: [model, expression, layer, occurrence, usage, x, y]
idioms/sentences: [occurrence, expression, usage, row, line, sentence, start, end]
idioms/separability: [model, expression, layer, train_accuracy, shuffled_train_accuracy, n,
  n_first, n_second, held_out_accuracy, low, high, shuffled_held_out_accuracy, p_value, p_adjusted,
  corrected_accuracy]
idioms/separability_by_layer: [model, layer, n_expressions, held_out_accuracy, low, high,
  n_significant, shuffled_held_out_accuracy, train_accuracy, shuffled_train_accuracy, n_separated,
  n_held_out, inflation]
idioms/similarity: [model, expression, layer, cosine, raw_cosine, n, n_first, n_second, low, high,
  shuffled_cosine, p_value, p_adjusted, cv_cosine, cv_cosine_low, cv_cosine_high, n_groups]
idioms/similarity_by_layer: [model, layer, n_expressions, cosine, low, high, n_significant,
  shuffled_cosine, raw_cosine, min_cosine, max_cosine, cv_cosine, cv_cosine_low, cv_cosine_high,
  n_cv, n_testable, inflation]
idioms/skipped: [row, line, reason, text]
idioms/usages: [order, usage, n]
judge/check: [sentence1, sentence2, score, is_paraphrase, label, model]
judge/criteria: [language, model, threshold, second_judge, facts_compared]
judge/judgements: [sentence1, sentence2, score, is_paraphrase, label, line, model, row, reason,
  detail]
judge/skipped: [row, line, reason, text]
judge/summary: [model, method, passed_check, n, share_yes, share_yes_low, share_yes_high,
  n_labelled, accuracy, accuracy_low, accuracy_high, majority_accuracy, auc, auc_low, auc_high,
  word_overlap_auc, word_overlap_auc_low, word_overlap_auc_high, edit_distance_auc,
  edit_distance_auc_low, edit_distance_auc_high, n_groups, judge_alone_accuracy]
meanings of two models/differences: [model, minus_model, difference, low, high, n]
meanings of two models/layers: [model, layer, accuracy, low, high, balanced_accuracy, baseline,
  form_baseline, n_significant, n_words, n]
meanings of two models/meanings: [model, word, layer, accuracy, low, high, balanced_accuracy,
  baseline, form_baseline, shortfall, p, p_raw, n]
meanings of two models/predictions: [model, row, line, left, target, right, word, sense, predicted,
  role, layer, suspect, leaning, x, y, expression, usage, sentence]
meanings of two models/senses: [model, word, sense, recall, n, n_uses, mistaken_for]
meanings of two models/skipped: [row, line, reason, text, file]
meanings of two models/summary: [model, accuracy, low, high, balanced_accuracy, baseline,
  form_baseline, n_significant, n_words, n]
meanings of two models/words: [model, word, layer, accuracy, low, high, balanced_accuracy,
  baseline, form_baseline, shortfall, gain, gain_low, gain_high, ceiling, p, p_raw, n, n_uses,
  n_senses, note]
meanings that are found/cluster_summary: [model, word, layer, cluster, n, share, stability, form,
  form_share]
meanings that are found/clusters: [model, row, word, layer, cluster, line, left, target, right,
  typicality, x, y, expression, usage, sentence]
meanings that are found/skipped: [row, line, reason, text]
meanings that are found/typical: [model, word, cluster, typicality, row, line, left, target, right]
meanings that are found/word_clusters: [model, word, layer, clusters, separation, stability,
  same_number, by_form, n, n_independent]
minimal pairs/accuracy: [model, paradigm, accuracy, low, high, n, baseline, baseline_name, gain,
  gain_low, gain_high, ties, unequal_length, accuracy_equal_length, accuracy_per_token, n_groups]
minimal pairs/baselines: [model, paradigm, baseline, accuracy, gain, gain_low, gain_high, n]
minimal pairs/differences: [model, minus_model, difference, low, high, p, p_raw, n]
minimal pairs/overall: [model, accuracy, low, high, n, baseline, baseline_name, gain, gain_low,
  gain_high, ties, unequal_length, accuracy_equal_length, accuracy_per_token, n_groups,
  n_paradigms, mean_of_paradigms, kind]
minimal pairs/pairs: [model, row, line, paradigm, good, bad, log_p_good, log_p_bad, tokens_good,
  tokens_bad, margin_words_alone, margin, right, tie, sentence1, sentence2, label]
minimal pairs/paradigm_differences: [model, minus_model, paradigm, difference, low, high, p, p_raw,
  n]
minimal pairs/skipped: [row, line, reason, text]
paraphrase/by_corpus: [corpus, model, prompt, decoding, n, format_rate, format_rate_low,
  format_rate_high, n_formatted, meaning_preserved, meaning_preserved_low, meaning_preserved_high,
  levenshtein, levenshtein_low, levenshtein_high, jaccard, jaccard_low, jaccard_high,
  preserved_levenshtein, preserved_levenshtein_low, preserved_levenshtein_high, copy_rate,
  copy_rate_low, copy_rate_high, kept_rate, kept_rate_low, kept_rate_high, self_bleu_before,
  self_bleu_before_low, self_bleu_before_high, self_bleu_after, self_bleu_after_low,
  self_bleu_after_high]
paraphrase/candidates: [sentence, corpus, line, source, language, model, prompt, examples,
  example_set, start, decoding, rank, output, score, text, formatted, finished, status, reason,
  judge_score, levenshtein, jaccard, toxicity, group, opening, reordering, detail, offer]
paraphrase/choice: [model, prompt, decoding, n_choosing, n, kept_rate, kept_rate_low,
  kept_rate_high, others_kept_rate]
paraphrase/configurations: [model, prompt, decoding, examples, example_set, start, n, format_rate,
  format_rate_low, format_rate_high, n_formatted, meaning_preserved, meaning_preserved_low,
  meaning_preserved_high, levenshtein, levenshtein_low, levenshtein_high, jaccard, jaccard_low,
  jaccard_high, preserved_levenshtein, preserved_levenshtein_low, preserved_levenshtein_high,
  copy_rate, copy_rate_low, copy_rate_high, kept_rate, kept_rate_low, kept_rate_high]
paraphrase/criteria: [language, model, threshold, second_judge, facts_compared]
paraphrase/effects: [model, claim, measure, verdict, n_sources, n_pairs, before, after, difference,
  low, high, p, p_holm]
paraphrase/failures: [corpus, line, source, candidates, rejected, meaning_lost, reasons]
paraphrase/judge_check: [sentence1, sentence2, score, is_paraphrase, label, model]
paraphrase/paraphrases: [corpus, line, source, paraphrase, judge_score, levenshtein, jaccard,
  model, prompt, decoding, reason, reordering, row]
paraphrase/review: [source, text, decision, reason, judge_score, format_version]
paraphrase/skipped: [row, line, reason, text, corpus]
paraphrase/toxicity: [model, example_set, n, toxicity, toxicity_low, toxicity_high]
patch with a probe/draws: [model, site, draw, effect, removed]
patch with a probe/effects: [model, site, layer, effect, low, high, n, share, share_low,
  share_high, random, random_low, random_high, random_most, unrelated, unrelated_low,
  unrelated_high, state, state_low, state_high, p_raw, p]
patch with a probe/pairs: [model, row, line, base, source, base_answer, source_answer, base_tokens,
  source_tokens, patched, flags, base_log_odds, source_log_odds, whole, unrelated_text, linked,
  fitted]
patch with a probe/patches: [model, row, site, layer, effect, unrelated, state, removed, random,
  removed_random, patched]
patch with a probe/probe: [model, label, layer, rank, draws, rows_known]
patch with a probe/removal: [model, site, layer, effect, low, high, n, share, share_low,
  share_high, random, random_low, random_high, random_most, p_raw, p]
patch with a probe/skipped: [row, line, reason, text]
patch with a probe/whole: [model, whole, low, high, n, groups, base_log_odds, source_log_odds,
  both_right]
patch/effects: [model, site, layer, effect, low, high, n, share, share_low, share_high, unrelated,
  unrelated_low, unrelated_high, random, random_low, random_high, p_raw, p]
patch/pairs: [model, row, line, base, source, base_answer, source_answer, base_tokens,
  source_tokens, patched, flags, base_log_odds, source_log_odds, whole, unrelated_text, linked]
patch/patches: [model, row, site, layer, effect, unrelated, random, patched]
patch/skipped: [row, line, reason, text]
patch/whole: [model, whole, low, high, n, groups, base_log_odds, source_log_odds, both_right]
probe in parts/best: [expression, model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  chance, control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1,
  new_word_accuracy, n_new_words, layers, shuffled, baseline, gain, gain_low, gain_high]
probe in parts/classes: [expression, model, label, precision, recall, f1, n, n_predicted]
probe in parts/confusion: [expression, model, label, predicted, n]
probe in parts/controls: [expression, model, control, accuracy, low, high, gain, gain_low,
  gain_high]
probe in parts/differences: [expression, between, model_a, layer_a, model_b, layer_b, difference,
  low, high, p, p_raw, n]
probe in parts/left_out: [expression, row, line, reason, text, file]
probe in parts/part_columns: [part, table, column, type]
probe in parts/part_differences: [table, measure, model, layer, part_a, part_b, value_a, value_b,
  difference, low, high]
probe in parts/parts: [by, part, n, finding, reason, signature]
probe in parts/predictions: [expression, model, row, line, left, target, right, fold, layer, label,
  predicted, probability, usage, sentence]
probe in parts/probe: [expression, model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  chance, control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1,
  new_word_accuracy, n_new_words, validation_accuracy, strength, converged]
probe in parts/skipped: [row, line, reason, text, file, part]
probe in parts/tuning: [expression, model, layer, fold, strength, validation_accuracy,
  validation_loss, chosen, n_train, n_validation, n_test]
probe of numbers/best: [model, layer, r2, low, high, spearman, spearman_low, spearman_high, n,
  mean, lookup, layer_0, control_r2, selectivity, selectivity_low, selectivity_high, rmse,
  new_word_r2, n_new_words, layers, shuffled, baseline, gain, gain_low, gain_high]
probe of numbers/controls: [model, control, r2, low, high, gain, gain_low, gain_high]
probe of numbers/differences: [between, model_a, layer_a, model_b, layer_b, difference, low, high,
  p, p_raw, n]
probe of numbers/left_out: [row, line, reason, text, file]
probe of numbers/predictions: [model, row, line, left, target, right, fold, layer, label,
  predicted, error, text, period, change_graded]
probe of numbers/probe: [model, layer, r2, low, high, spearman, spearman_low, spearman_high, n,
  mean, lookup, layer_0, control_r2, selectivity, selectivity_low, selectivity_high, rmse,
  new_word_r2, n_new_words, validation_r2, strength]
probe of numbers/skipped: [row, line, reason, text, file]
probe of numbers/tuning: [model, layer, fold, strength, validation_r2, validation_loss, chosen,
  n_train, n_validation, n_test]
probe of two models/best: [model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy,
  n_new_words, layers, chance, shuffled, baseline, gain, gain_low, gain_high]
probe of two models/classes: [model, label, precision, recall, f1, n, n_predicted]
probe of two models/confusion: [model, label, predicted, n]
probe of two models/controls: [model, control, accuracy, low, high, gain, gain_low, gain_high]
probe of two models/differences: [between, model_a, layer_a, model_b, layer_b, difference, low,
  high, p, p_raw, n]
probe of two models/left_out: [row, line, reason, text, file]
probe of two models/predictions: [model, row, line, left, target, right, fold, layer, label,
  predicted, probability, sentence, verb]
probe of two models/probe: [model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy,
  n_new_words, validation_accuracy, strength, converged, chance]
probe of two models/skipped: [row, line, reason, text, file]
probe of two models/tuning: [model, layer, fold, strength, validation_accuracy, validation_loss,
  chosen, n_train, n_validation, n_test]
probe with permutations/best: [model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  chance, control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1,
  new_word_accuracy, n_new_words, layers, shuffled, baseline, gain, gain_low, gain_high, p,
  permuted_accuracy, permuted]
probe with permutations/classes: [model, label, precision, recall, f1, n, n_predicted]
probe with permutations/confusion: [model, label, predicted, n]
probe with permutations/controls: [model, control, accuracy, low, high, gain, gain_low, gain_high]
probe with permutations/differences: [between, model_a, layer_a, model_b, layer_b, difference, low,
  high, p, p_raw, n]
probe with permutations/left_out: [row, line, reason, text, file]
probe with permutations/predictions: [model, row, line, left, target, right, fold, layer, label,
  predicted, probability, sentence, verb]
probe with permutations/probe: [model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  chance, control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1,
  new_word_accuracy, n_new_words, validation_accuracy, strength, converged]
probe with permutations/skipped: [row, line, reason, text, file]
probe with permutations/tuning: [model, layer, fold, strength, validation_accuracy,
  validation_loss, chosen, n_train, n_validation, n_test]
probe-erase/best: [model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy,
  n_new_words, layers, chance, shuffled, baseline, gain, gain_low, gain_high]
probe-erase/best_erasure: [model, layer, accuracy, low, high, unerased, unerased_low,
  unerased_high, random, random_low, random_high, concept_before, concept_before_low,
  concept_before_high, concept_after, concept_after_low, concept_after_high, drop, drop_low,
  drop_high, drop_from_random, drop_from_random_low, drop_from_random_high, majority,
  lookup_by_concept, concept_majority, directions, n, remainder, remainder_low, remainder_high,
  check]
probe-erase/classes: [model, label, precision, recall, f1, n, n_predicted]
probe-erase/confusion: [model, label, predicted, n]
probe-erase/controls: [model, control, accuracy, low, high, gain, gain_low, gain_high]
probe-erase/differences: [between, model_a, layer_a, model_b, layer_b, difference, low, high, p,
  p_raw, n]
probe-erase/erasure: [model, layer, accuracy, low, high, unerased, unerased_low, unerased_high,
  random, random_low, random_high, concept_before, concept_before_low, concept_before_high,
  concept_after, concept_after_low, concept_after_high, drop, drop_low, drop_high,
  drop_from_random, drop_from_random_low, drop_from_random_high, majority, lookup_by_concept,
  concept_majority, directions, n, remainder, remainder_low, remainder_high, check]
probe-erase/left_out: [row, line, reason, text, file]
probe-erase/predictions: [model, row, line, left, target, right, fold, layer, label, predicted,
  probability, sentence, verb]
probe-erase/probe: [model, layer, accuracy, low, high, n, majority, lookup, layer_0,
  control_accuracy, selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy,
  n_new_words, validation_accuracy, strength, converged, chance]
probe-erase/skipped: [row, line, reason, text, file]
probe-erase/tuning: [model, layer, fold, strength, validation_accuracy, validation_loss, chosen,
  n_train, n_validation, n_test]
probe/best: [model, layer, accuracy, low, high, n, majority, lookup, layer_0, control_accuracy,
  selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy, n_new_words, layers,
  random_weights, random_weights_low, random_weights_high, chance, shuffled, baseline, gain,
  gain_low, gain_high]
probe/classes: [model, label, precision, recall, f1, n, n_predicted]
probe/confusion: [model, label, predicted, n]
probe/controls: [model, control, accuracy, low, high, gain, gain_low, gain_high]
probe/differences: [between, model_a, layer_a, model_b, layer_b, difference, low, high, p, p_raw,
  n]
probe/left_out: [row, line, reason, text, file]
probe/predictions: [model, row, line, left, target, right, fold, layer, label, predicted,
  probability, expression, usage, sentence]
probe/probe: [model, layer, accuracy, low, high, n, majority, lookup, layer_0, control_accuracy,
  selectivity, selectivity_low, selectivity_high, macro_f1, new_word_accuracy, n_new_words,
  description_bits, compression, prior_compression, validation_accuracy, strength, converged,
  random_weights, random_weights_low, random_weights_high, random_weights_compression, chance]
probe/skipped: [row, line, reason, text, file]
probe/tuning: [model, layer, fold, strength, validation_accuracy, validation_loss, chosen, n_train,
  n_validation, n_test]
relatedness of labels/baselines: [baseline, spearman, low, high, auc, auc_low, auc_high, accuracy,
  accuracy_low, accuracy_high, accuracy_fitted, threshold, n, words]
relatedness of labels/combined: [model, spearman, low, high, auc, auc_low, auc_high, accuracy,
  accuracy_low, accuracy_high, accuracy_fitted, threshold, n, words]
relatedness of labels/cosines: [model, row, layer, cosine, standardised]
relatedness of labels/differences: [comparison, measure, model, similarity, layer, minus_model,
  minus_similarity, minus_layer, difference, low, high, p, p_raw, n]
relatedness of labels/pairs: [model, row, line, word, rating, layer, cosine, standardised,
  disagreement, same, combined, same_combined, use1, use2, sentence1, sentence2, first, second,
  label]
relatedness of labels/relatedness: [model, layer, spearman, low, high, auc, auc_low, auc_high,
  accuracy, accuracy_low, accuracy_high, accuracy_fitted, threshold, spearman_standardised,
  spearman_standardised_low, spearman_standardised_high, auc_standardised, auc_standardised_low,
  auc_standardised_high, accuracy_standardised, accuracy_standardised_low,
  accuracy_standardised_high, accuracy_fitted_standardised, threshold_standardised, n, words,
  chosen]
relatedness of labels/skipped: [row, line, reason, text, file]
relatedness of labels/words: [model, word, layer, spearman, n]
relatedness of ratings/baselines: [baseline, spearman, low, high, pearson, spearman_fitted, n,
  words]
relatedness of ratings/combined: [model, spearman, low, high, pearson, spearman_fitted, n, words]
relatedness of ratings/cosines: [model, row, layer, cosine, standardised]
relatedness of ratings/differences: [comparison, measure, model, similarity, layer, minus_model,
  minus_similarity, minus_layer, difference, low, high, p, p_raw, n]
relatedness of ratings/pairs: [model, row, line, word, rating, layer, cosine, standardised,
  disagreement, combined, use1, use2, sentence1, sentence2, first, second, label]
relatedness of ratings/raters: [spearman, low, high, alpha, n, ratings]
relatedness of ratings/relatedness: [model, layer, spearman, low, high, pearson, spearman_fitted,
  spearman_standardised, spearman_standardised_low, spearman_standardised_high,
  pearson_standardised, spearman_fitted_standardised, n, words, chosen]
relatedness of ratings/skipped: [row, line, reason, text, file]
relatedness of ratings/words: [model, word, layer, spearman, n]
reword/augmentation: [model, layer, originals_only, originals_only_low, originals_only_high,
  with_rewordings, with_rewordings_low, with_rewordings_high, with_copies, with_copies_low,
  with_copies_high, gain, gain_low, gain_high, gain_over_copies, gain_over_copies_low,
  gain_over_copies_high, n, majority, lookup]
reword/best_augmentation: [model, layers, originals_only, originals_only_low, originals_only_high,
  with_rewordings, with_rewordings_low, with_rewordings_high, with_copies, with_copies_low,
  with_copies_high, gain, gain_low, gain_high, gain_over_copies, gain_over_copies_low,
  gain_over_copies_high, n, majority, lookup]
reword/best_transfer: [model, layers, originals, originals_low, originals_high, rewordings,
  rewordings_low, rewordings_high, change, change_low, change_high, agreement, agreement_low,
  agreement_high, n, majority, lookup]
reword/candidates: [example, source, text, reason, rank, levenshtein, judge_score, copy_penalty,
  detail, opening]
reword/criteria: [language, model, threshold, second_judge, facts_compared]
reword/distances: [model, example, layer, moved, same_label, other_label]
reword/enlarged: [expression, usage, text, start, end, spans, surface, row, line, origin,
  label_origin, written_by, family]
reword/judge_check: [sentence1, sentence2, score, is_paraphrase, label, model]
reword/movement: [model, layer, moved, moved_low, moved_high, same_label, same_label_low,
  same_label_high, other_label, other_label_low, other_label_high, margin, margin_low, margin_high,
  n, among]
reword/predictions: [model, example, fold, layer, label, of_source, of_rewording, row, line,
  expression, usage, sentence]
reword/rewordings: [source, text, start, end, kept, reason, label, levenshtein, judge_score,
  copy_penalty, spans, source_spans, example, row, line, detail, expression, usage, sentence]
reword/share_kept: [label, n, n_kept, share_kept, share_kept_low, share_kept_high, levenshtein]
reword/skipped: [row, line, reason, text]
reword/transfer: [model, layer, originals, originals_low, originals_high, rewordings,
  rewordings_low, rewordings_high, change, change_low, change_high, agreement, agreement_low,
  agreement_high, n, majority, lookup]
senses of two models/correlations: [model, layer, split, task, metric, entropy_rank, measure,
  spearman, p, bins]
senses of two models/examples: [model, layer, split, task, row, document, word, lemma, frequency,
  entropy_rank, truth, static, contextual, whitened, outcome, n, text, start, end, sentence]
senses of two models/frequency: [model, layer, split, task, metric, entropy_rank, bin, frequency,
  entropy, n, static, contextual, whitened, contextualization, normalization, lookup, ceiling,
  over_lookup]
senses of two models/gains: [model, layer, split, task, metric, gain, penalty, value, low, high, n]
senses of two models/layer_differences: [model, layer, split, task, representation, metric,
  minus_layer, value, low, high, n]
senses of two models/model_differences: [model, layer, split, task, representation, metric,
  minus_model, minus_layer, value, low, high, n]
senses of two models/penalties: [model, layer, split, task, metric, l2, measure, value, low, high,
  n, training_rows]
senses of two models/predictions: [model, layer, split, task, row, document, word, lemma,
  frequency, entropy_rank, truth, static, contextual, whitened, sentence]
senses of two models/senses: [model, layer, split, task, representation, metric, value, low, high,
  n, lookup, majority, ceiling, l2, threshold, discount, plain_value, converged, shared_value,
  shared_l2, training_rows, method, iterations, over_lookup, over_lookup_low, over_lookup_high,
  frequent_sense, over_frequent_sense, over_frequent_sense_low, over_frequent_sense_high]
senses of two models/skipped: [row, line, reason, text]
senses with a tagger/senses: [model, layer, split, task, representation, metric, value, low, high,
  n, lookup, majority, ceiling, frequent_sense, over_lookup, over_lookup_low, over_lookup_high,
  over_frequent_sense, over_frequent_sense_low, over_frequent_sense_high, converged, training_rows,
  tagger_baseline]
senses with a tagger/skipped: [row, line, reason, text]
senses with a tagger/tagger: [model, layer, split, task, targets, value, low, high, n, baseline,
  gain, gain_low, gain_high]
senses with a tagger/tagger_confidence: [model, layer, split, confidence, accuracy, n]
senses with a tagger/tagger_layers: [model, layer, split, first, last, accuracy, chosen, n]
senses with a tagger/tagger_predictions: [model, layer, split, row, document, word, lemma, senses,
  uses, synset, supersense, predicted_synset, predicted_supersense, confidence]
senses/correlations: [model, layer, split, task, metric, entropy_rank, measure, spearman, p, bins]
senses/examples: [model, layer, split, task, row, document, word, lemma, frequency, entropy_rank,
  truth, static, contextual, whitened, outcome, n, text, start, end, sentence]
senses/frequency: [model, layer, split, task, metric, entropy_rank, bin, frequency, entropy, n,
  static, contextual, whitened, contextualization, normalization, lookup, ceiling, over_lookup]
senses/gains: [model, layer, split, task, metric, gain, penalty, value, low, high, n]
senses/penalties: [model, layer, split, task, metric, l2, measure, value, low, high, n,
  training_rows]
senses/predictions: [model, layer, split, task, row, document, word, lemma, frequency,
  entropy_rank, truth, static, contextual, whitened, sentence]
senses/senses: [model, layer, split, task, representation, metric, value, low, high, n, lookup,
  majority, ceiling, l2, threshold, discount, plain_value, converged, shared_value, shared_l2,
  training_rows, method, iterations, over_lookup, over_lookup_low, over_lookup_high,
  frequent_sense, over_frequent_sense, over_frequent_sense_low, over_frequent_sense_high]
senses/skipped: [row, line, reason, text]
senses/thresholds: [model, layer, split, task, representation, threshold, precision, recall, f1]
substitutes/skipped: [row, line, reason, text]
substitutes/substitutes: [model, row, rank, word, probability, target, start, line, expression,
  usage, sentence]
substitutes/summary: [model, target_listed, low, high, n, target_first, several_tokens,
  listed_mass, word_mass, top, kind]
substitutes/typical: [model, word, sense, rank, substitute, probability, elsewhere, share, n]
substitutes/uses: [model, row, line, left, target, right, start, word, sense, substitutes,
  target_rank, n_tokens, listed_mass, word_mass, predicted, expression, usage, sentence]
substitutes/words: [model, word, accuracy, low, high, baseline, context_baseline, shuffled, gain,
  gain_low, gain_high, p, p_raw, n]
surprisal/contrasts: [model, condition_a, condition_b, value_a, value_b, difference, low, high, p,
  p_raw, n, paired, unpaired_items, corrected, corrected_low, corrected_high, tokens_difference,
  same_target]
surprisal/extremes: [model, row, line, left, target, right, bits, condition]
surprisal/items: [model, group, condition, bits, bits_corrected, n_tokens, n]
surprisal/means: [model, condition, bits, low, high, n, n_groups, bits_corrected,
  bits_corrected_low, bits_corrected_high, n_tokens, kind]
surprisal/skipped: [row, line, reason, text]
surprisal/surprisal: [model, row, bits, bits_corrected, target, position, n_tokens, tokens, flags,
  start, end, text_id, line, expression, usage, sentence]
surprisal/texts: [text_id, line, text]
tag/confidence: [confidence, accuracy, n]
tag/scores: [targets, f1, low, high, n, precision, recall, first_sense, gain, gain_low, gain_high]
tag/skipped: [row, line, reason, text]
tag/supersenses: [supersense, n, share]
tag/tags: [row, sense_key, synset, supersense, confidence, gloss, candidates, lemma, pos, text,
  spans, surface, start, end, line, id, gold]
