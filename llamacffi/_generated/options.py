# Generated from llama.cpp's headers by `make regen`. Do not edit.
"""The keywords that each params struct takes, for type checkers."""

from typing import Any, Literal, TypedDict


class ggml_init_params(TypedDict, total=False):
    mem_size: int
    mem_buffer: Any
    no_alloc: bool


class ggml_threadpool_params(TypedDict, total=False):
    cpumask: Any
    n_threads: int
    prio: int | Literal['low', 'normal', 'medium', 'high', 'realtime']
    poll: int
    strict_cpu: bool
    paused: bool


class ggml_opt_optimizer_params(TypedDict, total=False):
    adamw: Any
    sgd: Any


class ggml_opt_params(TypedDict, total=False):
    backend_sched: Any
    ctx_compute: Any
    inputs: Any
    outputs: Any
    loss_type: int | Literal['mean', 'sum', 'cross_entropy', 'mean_squared_error']
    build_type: int | Literal['forward', 'grad', 'opt']
    opt_period: int
    get_opt_pars: Any
    get_opt_pars_ud: Any
    optimizer: int | Literal['adamw', 'sgd', 'count']


class gguf_init_params(TypedDict, total=False):
    no_alloc: bool
    ctx: Any


class llama_model_params(TypedDict, total=False):
    devices: Any
    tensor_buft_overrides: Any
    n_gpu_layers: int
    split_mode: int | Literal['none', 'layer', 'row', 'tensor']
    load_mode: int | Literal['auto', 'none', 'mmap', 'mlock', 'mmap_mlock', 'direct_io']
    lazy_mode: int | Literal['off', 'auto', 'on']
    main_gpu: int
    tensor_split: Any
    progress_callback: Any
    progress_callback_user_data: Any
    kv_overrides: Any
    vocab_only: bool
    check_tensors: bool
    use_extra_bufts: bool
    no_host: bool
    no_alloc: bool
    load_mtp: bool


class llama_context_params(TypedDict, total=False):
    n_ctx: int
    n_batch: int
    n_ubatch: int
    n_seq_max: int
    n_rs_seq: int
    n_outputs_max: int
    n_outputs_max_per_seq: int
    n_threads: int
    n_threads_batch: int
    ctx_type: int | Literal['default', 'mtp']
    rope_scaling_type: int | Literal['unspecified', 'none', 'linear', 'yarn', 'longrope', 'max_value']
    pooling_type: int | Literal['unspecified', 'none', 'mean', 'cls', 'last', 'rank']
    attention_type: int | Literal['unspecified', 'causal', 'non_causal']
    flash_attn_type: int | Literal['auto', 'disabled', 'enabled']
    rope_freq_base: float
    rope_freq_scale: float
    yarn_ext_factor: float
    yarn_attn_factor: float
    yarn_beta_fast: float
    yarn_beta_slow: float
    yarn_orig_ctx: int
    cb_eval: Any
    cb_eval_user_data: Any
    type_k: int | Literal['f32', 'f16', 'q4_0', 'q4_1', 'q5_0', 'q5_1', 'q8_0', 'q8_1', 'q2_k', 'q3_k', 'q4_k', 'q5_k', 'q6_k', 'q8_k', 'iq2_xxs', 'iq2_xs', 'iq3_xxs', 'iq1_s', 'iq4_nl', 'iq3_s', 'iq2_s', 'iq4_xs', 'i8', 'i16', 'i32', 'i64', 'f64', 'iq1_m', 'bf16', 'tq1_0', 'tq2_0', 'mxfp4', 'nvfp4', 'q1_0', 'q2_0', 'f8_e4m3', 'count']
    type_v: int | Literal['f32', 'f16', 'q4_0', 'q4_1', 'q5_0', 'q5_1', 'q8_0', 'q8_1', 'q2_k', 'q3_k', 'q4_k', 'q5_k', 'q6_k', 'q8_k', 'iq2_xxs', 'iq2_xs', 'iq3_xxs', 'iq1_s', 'iq4_nl', 'iq3_s', 'iq2_s', 'iq4_xs', 'i8', 'i16', 'i32', 'i64', 'f64', 'iq1_m', 'bf16', 'tq1_0', 'tq2_0', 'mxfp4', 'nvfp4', 'q1_0', 'q2_0', 'f8_e4m3', 'count']
    moe_cache_size: int
    moe_cache_cpu_share: float
    abort_callback: Any
    abort_callback_data: Any
    embeddings: bool
    offload_kqv: bool
    no_perf: bool
    op_offload: bool
    swa_full: bool
    kv_unified: bool
    samplers: Any
    n_samplers: int
    ctx_other: Any


class llama_model_quantize_params(TypedDict, total=False):
    nthread: int
    ftype: int | Literal['f32', 'f16', 'q4_0', 'q4_1', 'q8_0', 'q5_0', 'q5_1', 'q2_k', 'q3_k_s', 'q3_k_m', 'q3_k_l', 'q4_k_s', 'q4_k_m', 'q5_k_s', 'q5_k_m', 'q6_k', 'iq2_xxs', 'iq2_xs', 'q2_k_s', 'iq3_xs', 'iq3_xxs', 'iq1_s', 'iq4_nl', 'iq3_s', 'iq3_m', 'iq2_s', 'iq2_m', 'iq4_xs', 'iq1_m', 'bf16', 'tq1_0', 'tq2_0', 'mxfp4_moe', 'nvfp4', 'q1_0', 'q2_0', 'f8_e4m3', 'guessed']
    output_tensor_type: int | Literal['f32', 'f16', 'q4_0', 'q4_1', 'q5_0', 'q5_1', 'q8_0', 'q8_1', 'q2_k', 'q3_k', 'q4_k', 'q5_k', 'q6_k', 'q8_k', 'iq2_xxs', 'iq2_xs', 'iq3_xxs', 'iq1_s', 'iq4_nl', 'iq3_s', 'iq2_s', 'iq4_xs', 'i8', 'i16', 'i32', 'i64', 'f64', 'iq1_m', 'bf16', 'tq1_0', 'tq2_0', 'mxfp4', 'nvfp4', 'q1_0', 'q2_0', 'f8_e4m3', 'count']
    token_embedding_type: int | Literal['f32', 'f16', 'q4_0', 'q4_1', 'q5_0', 'q5_1', 'q8_0', 'q8_1', 'q2_k', 'q3_k', 'q4_k', 'q5_k', 'q6_k', 'q8_k', 'iq2_xxs', 'iq2_xs', 'iq3_xxs', 'iq1_s', 'iq4_nl', 'iq3_s', 'iq2_s', 'iq4_xs', 'i8', 'i16', 'i32', 'i64', 'f64', 'iq1_m', 'bf16', 'tq1_0', 'tq2_0', 'mxfp4', 'nvfp4', 'q1_0', 'q2_0', 'f8_e4m3', 'count']
    allow_requantize: bool
    quantize_output_tensor: bool
    only_copy: bool
    pure: bool
    keep_split: bool
    dry_run: bool
    imatrix: Any
    kv_overrides: Any
    tt_overrides: Any
    prune_layers: Any
    max_buf_size: int


class llama_sampler_chain_params(TypedDict, total=False):
    no_perf: bool


class llama_opt_params(TypedDict, total=False):
    n_ctx_train: int
    param_filter: Any
    param_filter_ud: Any
    get_opt_pars: Any
    get_opt_pars_ud: Any
    optimizer_type: int | Literal['adamw', 'sgd', 'count']


class mtmd_context_params(TypedDict, total=False):
    use_gpu: bool
    device: Any
    print_timings: bool
    n_threads: int
    image_marker: Any
    media_marker: Any
    flash_attn_type: int | Literal['auto', 'disabled', 'enabled']
    warmup: bool
    image_min_tokens: int
    image_max_tokens: int
    cb_eval: Any
    cb_eval_user_data: Any
    batch_max_tokens: int
    progress_callback: Any
    progress_callback_user_data: Any


class mtmd_audio_stream_params(TypedDict, total=False):
    step_ms: int
    prompt: Any
    n_prompt: int


class mtmd_gen_state_params(TypedDict, total=False):
    seed: int


class mtmd_helper_video_init_params(TypedDict, total=False):
    fps_target: float
    ffmpeg_bin_dir: Any
    timestamp_interval_ms: int
    no_soundtrack: bool
    decoder: Any
