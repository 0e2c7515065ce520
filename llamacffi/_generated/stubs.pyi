# Generated from llama.cpp's headers by `make regen`. Do not edit.
from collections.abc import Sequence
from typing import Any, Literal, Unpack, overload

from typing_extensions import deprecated

from llamacffi._cffi import Array, CData, Pointer
from llamacffi._generated import options

class _struct_ggml_bf16_t(CData):
    bits: int
class struct_ggml_bf16_t(_struct_ggml_bf16_t): ...
class struct_ggml_bf16_t_p(_struct_ggml_bf16_t, Pointer[struct_ggml_bf16_t]): ...

class _struct_ggml_fp8_e4m3_t(CData):
    bits: int
class struct_ggml_fp8_e4m3_t(_struct_ggml_fp8_e4m3_t): ...
class struct_ggml_fp8_e4m3_t_p(_struct_ggml_fp8_e4m3_t, Pointer[struct_ggml_fp8_e4m3_t]): ...

class _struct_ggml_object(CData):
    ...
class struct_ggml_object(_struct_ggml_object): ...
class struct_ggml_object_p(_struct_ggml_object, Pointer[struct_ggml_object]): ...

class _struct_ggml_context(CData):
    ...
class struct_ggml_context(_struct_ggml_context): ...
class struct_ggml_context_p(_struct_ggml_context, Pointer[struct_ggml_context]): ...

class _struct_ggml_cgraph(CData):
    ...
class struct_ggml_cgraph(_struct_ggml_cgraph): ...
class struct_ggml_cgraph_p(_struct_ggml_cgraph, Pointer[struct_ggml_cgraph]): ...

class _struct_ggml_init_params(CData):
    mem_size: int
    mem_buffer: CData
    no_alloc: bool
class struct_ggml_init_params(_struct_ggml_init_params): ...
class struct_ggml_init_params_p(_struct_ggml_init_params, Pointer[struct_ggml_init_params]): ...

class _struct_ggml_tensor(CData):
    type: int
    buffer: struct_ggml_backend_buffer_p
    ne: Array[int]
    nb: Array[int]
    op: int
    op_params: Array[int]
    flags: int
    src: Array[struct_ggml_tensor_p]
    view_src: struct_ggml_tensor_p
    view_offs: int
    data: CData
    name: Array[bytes]
    extra: CData
    padding: Array[bytes]
class struct_ggml_tensor(_struct_ggml_tensor): ...
class struct_ggml_tensor_p(_struct_ggml_tensor, Pointer[struct_ggml_tensor]): ...

class _struct_ggml_backend_buffer(CData):
    ...
class struct_ggml_backend_buffer(_struct_ggml_backend_buffer): ...
class struct_ggml_backend_buffer_p(_struct_ggml_backend_buffer, Pointer[struct_ggml_backend_buffer]): ...

class _struct_ggml_type_traits(CData):
    type_name: Pointer[bytes]
    blck_size: int
    blck_size_interleave: int
    type_size: int
    is_quantized: bool
    to_float: CData
    from_float_ref: CData
class struct_ggml_type_traits(_struct_ggml_type_traits): ...
class struct_ggml_type_traits_p(_struct_ggml_type_traits, Pointer[struct_ggml_type_traits]): ...

class _struct_ggml_threadpool_params(CData):
    cpumask: Array[bool]
    n_threads: int
    prio: int
    poll: int
    strict_cpu: bool
    paused: bool
class struct_ggml_threadpool_params(_struct_ggml_threadpool_params): ...
class struct_ggml_threadpool_params_p(_struct_ggml_threadpool_params, Pointer[struct_ggml_threadpool_params]): ...

class _struct_ggml_threadpool(CData):
    ...
class struct_ggml_threadpool(_struct_ggml_threadpool): ...
class struct_ggml_threadpool_p(_struct_ggml_threadpool, Pointer[struct_ggml_threadpool]): ...

class _struct_ggml_backend_buffer_type(CData):
    ...
class struct_ggml_backend_buffer_type(_struct_ggml_backend_buffer_type): ...
class struct_ggml_backend_buffer_type_p(_struct_ggml_backend_buffer_type, Pointer[struct_ggml_backend_buffer_type]): ...

class _struct_ggml_backend(CData):
    ...
class struct_ggml_backend(_struct_ggml_backend): ...
class struct_ggml_backend_p(_struct_ggml_backend, Pointer[struct_ggml_backend]): ...

class _struct_ggml_tallocr(CData):
    buffer: struct_ggml_backend_buffer_p
    base: CData
    alignment: int
    offset: int
class struct_ggml_tallocr(_struct_ggml_tallocr): ...
class struct_ggml_tallocr_p(_struct_ggml_tallocr, Pointer[struct_ggml_tallocr]): ...

class _struct_ggml_gallocr(CData):
    ...
class struct_ggml_gallocr(_struct_ggml_gallocr): ...
class struct_ggml_gallocr_p(_struct_ggml_gallocr, Pointer[struct_ggml_gallocr]): ...

class _struct_ggml_backend_event(CData):
    ...
class struct_ggml_backend_event(_struct_ggml_backend_event): ...
class struct_ggml_backend_event_p(_struct_ggml_backend_event, Pointer[struct_ggml_backend_event]): ...

class _struct_ggml_backend_reg(CData):
    ...
class struct_ggml_backend_reg(_struct_ggml_backend_reg): ...
class struct_ggml_backend_reg_p(_struct_ggml_backend_reg, Pointer[struct_ggml_backend_reg]): ...

class _struct_ggml_backend_device(CData):
    ...
class struct_ggml_backend_device(_struct_ggml_backend_device): ...
class struct_ggml_backend_device_p(_struct_ggml_backend_device, Pointer[struct_ggml_backend_device]): ...

class _struct_ggml_backend_dev_caps(CData):
    host_buffer: bool
    buffer_from_host_ptr: bool
    events: bool
    mmap_support: bool
class struct_ggml_backend_dev_caps(_struct_ggml_backend_dev_caps): ...
class struct_ggml_backend_dev_caps_p(_struct_ggml_backend_dev_caps, Pointer[struct_ggml_backend_dev_caps]): ...

class _struct_ggml_backend_dev_props(CData):
    name: Pointer[bytes]
    description: Pointer[bytes]
    memory_free: int
    memory_total: int
    type: int
    device_id: Pointer[bytes]
    caps: struct_ggml_backend_dev_caps
class struct_ggml_backend_dev_props(_struct_ggml_backend_dev_props): ...
class struct_ggml_backend_dev_props_p(_struct_ggml_backend_dev_props, Pointer[struct_ggml_backend_dev_props]): ...

class _struct_ggml_backend_feature(CData):
    name: Pointer[bytes]
    value: Pointer[bytes]
class struct_ggml_backend_feature(_struct_ggml_backend_feature): ...
class struct_ggml_backend_feature_p(_struct_ggml_backend_feature, Pointer[struct_ggml_backend_feature]): ...

class _struct_ggml_backend_sched(CData):
    ...
class struct_ggml_backend_sched(_struct_ggml_backend_sched): ...
class struct_ggml_backend_sched_p(_struct_ggml_backend_sched, Pointer[struct_ggml_backend_sched]): ...

class _struct_ggml_backend_meta_split_state(CData):
    axis: int
    ne: Array[int]
    nr: Array[int]
    n_segments: int
class struct_ggml_backend_meta_split_state(_struct_ggml_backend_meta_split_state): ...
class struct_ggml_backend_meta_split_state_p(_struct_ggml_backend_meta_split_state, Pointer[struct_ggml_backend_meta_split_state]): ...

class _struct_ggml_backend_graph_copy(CData):
    buffer: struct_ggml_backend_buffer_p
    ctx_allocated: struct_ggml_context_p
    ctx_unallocated: struct_ggml_context_p
    graph: struct_ggml_cgraph_p
class struct_ggml_backend_graph_copy(_struct_ggml_backend_graph_copy): ...
class struct_ggml_backend_graph_copy_p(_struct_ggml_backend_graph_copy, Pointer[struct_ggml_backend_graph_copy]): ...

class _struct_ggml_cplan(CData):
    work_size: int
    work_data: Pointer[int]
    n_threads: int
    threadpool: struct_ggml_threadpool_p
    abort_callback: CData
    abort_callback_data: CData
    use_ref: bool
class struct_ggml_cplan(_struct_ggml_cplan): ...
class struct_ggml_cplan_p(_struct_ggml_cplan, Pointer[struct_ggml_cplan]): ...

class _struct_ggml_type_traits_cpu(CData):
    from_float: CData
    vec_dot: CData
    vec_dot_type: int
    nrows: int
class struct_ggml_type_traits_cpu(_struct_ggml_type_traits_cpu): ...
class struct_ggml_type_traits_cpu_p(_struct_ggml_type_traits_cpu, Pointer[struct_ggml_type_traits_cpu]): ...

class _struct_ggml_opt_dataset(CData):
    ...
class struct_ggml_opt_dataset(_struct_ggml_opt_dataset): ...
class struct_ggml_opt_dataset_p(_struct_ggml_opt_dataset, Pointer[struct_ggml_opt_dataset]): ...

class _struct_ggml_opt_context(CData):
    ...
class struct_ggml_opt_context(_struct_ggml_opt_context): ...
class struct_ggml_opt_context_p(_struct_ggml_opt_context, Pointer[struct_ggml_opt_context]): ...

class _struct_ggml_opt_result(CData):
    ...
class struct_ggml_opt_result(_struct_ggml_opt_result): ...
class struct_ggml_opt_result_p(_struct_ggml_opt_result, Pointer[struct_ggml_opt_result]): ...

class _struct_ggml_opt_optimizer_params(CData):
    adamw: Any
    sgd: Any
class struct_ggml_opt_optimizer_params(_struct_ggml_opt_optimizer_params): ...
class struct_ggml_opt_optimizer_params_p(_struct_ggml_opt_optimizer_params, Pointer[struct_ggml_opt_optimizer_params]): ...

class _struct_ggml_opt_params(CData):
    backend_sched: struct_ggml_backend_sched_p
    ctx_compute: struct_ggml_context_p
    inputs: struct_ggml_tensor_p
    outputs: struct_ggml_tensor_p
    loss_type: int
    build_type: int
    opt_period: int
    get_opt_pars: CData
    get_opt_pars_ud: CData
    optimizer: int
class struct_ggml_opt_params(_struct_ggml_opt_params): ...
class struct_ggml_opt_params_p(_struct_ggml_opt_params, Pointer[struct_ggml_opt_params]): ...

class _struct_gguf_context(CData):
    ...
class struct_gguf_context(_struct_gguf_context): ...
class struct_gguf_context_p(_struct_gguf_context, Pointer[struct_gguf_context]): ...

class _struct_gguf_init_params(CData):
    no_alloc: bool
    ctx: Pointer[struct_ggml_context_p]
class struct_gguf_init_params(_struct_gguf_init_params): ...
class struct_gguf_init_params_p(_struct_gguf_init_params, Pointer[struct_gguf_init_params]): ...

class _struct_llama_vocab(CData):
    ...
class struct_llama_vocab(_struct_llama_vocab): ...
class struct_llama_vocab_p(_struct_llama_vocab, Pointer[struct_llama_vocab]): ...

class _struct_llama_model(CData):
    ...
class struct_llama_model(_struct_llama_model): ...
class struct_llama_model_p(_struct_llama_model, Pointer[struct_llama_model]): ...

class _struct_llama_context(CData):
    ...
class struct_llama_context(_struct_llama_context): ...
class struct_llama_context_p(_struct_llama_context, Pointer[struct_llama_context]): ...

class _struct_llama_sampler(CData):
    iface: struct_llama_sampler_i_p
    ctx: CData
class struct_llama_sampler(_struct_llama_sampler): ...
class struct_llama_sampler_p(_struct_llama_sampler, Pointer[struct_llama_sampler]): ...

class _struct_llama_memory_i(CData):
    ...
class struct_llama_memory_i(_struct_llama_memory_i): ...
class struct_llama_memory_i_p(_struct_llama_memory_i, Pointer[struct_llama_memory_i]): ...

class _struct_llama_token_data(CData):
    id: int
    logit: float
    p: float
class struct_llama_token_data(_struct_llama_token_data): ...
class struct_llama_token_data_p(_struct_llama_token_data, Pointer[struct_llama_token_data]): ...

class _struct_llama_token_data_array(CData):
    data: struct_llama_token_data_p
    size: int
    selected: int
    sorted: bool
class struct_llama_token_data_array(_struct_llama_token_data_array): ...
class struct_llama_token_data_array_p(_struct_llama_token_data_array, Pointer[struct_llama_token_data_array]): ...

class _struct_llama_batch(CData):
    n_tokens: int
    token: Pointer[int]
    embd: Pointer[float]
    pos: Pointer[int]
    n_seq_id: Pointer[int]
    seq_id: Pointer[Pointer[int]]
    logits: Pointer[int]
class struct_llama_batch(_struct_llama_batch): ...
class struct_llama_batch_p(_struct_llama_batch, Pointer[struct_llama_batch]): ...

class _struct_llama_model_kv_override(CData):
    tag: int
    key: Array[bytes]
    val_i64: int
    val_f64: float
    val_bool: bool
    val_str: Array[bytes]
class struct_llama_model_kv_override(_struct_llama_model_kv_override): ...
class struct_llama_model_kv_override_p(_struct_llama_model_kv_override, Pointer[struct_llama_model_kv_override]): ...

class _struct_llama_model_tensor_buft_override(CData):
    pattern: Pointer[bytes]
    buft: struct_ggml_backend_buffer_type_p
class struct_llama_model_tensor_buft_override(_struct_llama_model_tensor_buft_override): ...
class struct_llama_model_tensor_buft_override_p(_struct_llama_model_tensor_buft_override, Pointer[struct_llama_model_tensor_buft_override]): ...

class _struct_llama_model_params(CData):
    devices: Pointer[struct_ggml_backend_device_p]
    tensor_buft_overrides: struct_llama_model_tensor_buft_override_p
    n_gpu_layers: int
    split_mode: int
    load_mode: int
    lazy_mode: int
    main_gpu: int
    tensor_split: Pointer[float]
    progress_callback: CData
    progress_callback_user_data: CData
    kv_overrides: struct_llama_model_kv_override_p
    vocab_only: bool
    check_tensors: bool
    use_extra_bufts: bool
    no_host: bool
    no_alloc: bool
    load_mtp: bool
class struct_llama_model_params(_struct_llama_model_params): ...
class struct_llama_model_params_p(_struct_llama_model_params, Pointer[struct_llama_model_params]): ...

class _struct_llama_sampler_seq_config(CData):
    seq_id: int
    sampler: struct_llama_sampler_p
class struct_llama_sampler_seq_config(_struct_llama_sampler_seq_config): ...
class struct_llama_sampler_seq_config_p(_struct_llama_sampler_seq_config, Pointer[struct_llama_sampler_seq_config]): ...

class _struct_llama_context_params(CData):
    n_ctx: int
    n_batch: int
    n_ubatch: int
    n_seq_max: int
    n_rs_seq: int
    n_outputs_max: int
    n_outputs_max_per_seq: int
    n_threads: int
    n_threads_batch: int
    ctx_type: int
    rope_scaling_type: int
    pooling_type: int
    attention_type: int
    flash_attn_type: int
    rope_freq_base: float
    rope_freq_scale: float
    yarn_ext_factor: float
    yarn_attn_factor: float
    yarn_beta_fast: float
    yarn_beta_slow: float
    yarn_orig_ctx: int
    cb_eval: CData
    cb_eval_user_data: CData
    type_k: int
    type_v: int
    moe_cache_size: int
    moe_cache_cpu_share: float
    abort_callback: CData
    abort_callback_data: CData
    embeddings: bool
    offload_kqv: bool
    no_perf: bool
    op_offload: bool
    swa_full: bool
    kv_unified: bool
    samplers: struct_llama_sampler_seq_config_p
    n_samplers: int
    ctx_other: struct_llama_context_p
class struct_llama_context_params(_struct_llama_context_params): ...
class struct_llama_context_params_p(_struct_llama_context_params, Pointer[struct_llama_context_params]): ...

class _struct_llama_model_tensor_override(CData):
    pattern: Pointer[bytes]
    type: int
class struct_llama_model_tensor_override(_struct_llama_model_tensor_override): ...
class struct_llama_model_tensor_override_p(_struct_llama_model_tensor_override, Pointer[struct_llama_model_tensor_override]): ...

class _struct_llama_model_imatrix_data(CData):
    name: Pointer[bytes]
    data: Pointer[float]
    size: int
class struct_llama_model_imatrix_data(_struct_llama_model_imatrix_data): ...
class struct_llama_model_imatrix_data_p(_struct_llama_model_imatrix_data, Pointer[struct_llama_model_imatrix_data]): ...

class _struct_llama_model_quantize_params(CData):
    nthread: int
    ftype: int
    output_tensor_type: int
    token_embedding_type: int
    allow_requantize: bool
    quantize_output_tensor: bool
    only_copy: bool
    pure: bool
    keep_split: bool
    dry_run: bool
    imatrix: struct_llama_model_imatrix_data_p
    kv_overrides: struct_llama_model_kv_override_p
    tt_overrides: struct_llama_model_tensor_override_p
    prune_layers: Pointer[int]
    max_buf_size: int
class struct_llama_model_quantize_params(_struct_llama_model_quantize_params): ...
class struct_llama_model_quantize_params_p(_struct_llama_model_quantize_params, Pointer[struct_llama_model_quantize_params]): ...

class _struct_llama_logit_bias(CData):
    token: int
    bias: float
class struct_llama_logit_bias(_struct_llama_logit_bias): ...
class struct_llama_logit_bias_p(_struct_llama_logit_bias, Pointer[struct_llama_logit_bias]): ...

class _struct_llama_sampler_chain_params(CData):
    no_perf: bool
class struct_llama_sampler_chain_params(_struct_llama_sampler_chain_params): ...
class struct_llama_sampler_chain_params_p(_struct_llama_sampler_chain_params, Pointer[struct_llama_sampler_chain_params]): ...

class _struct_llama_chat_message(CData):
    role: Pointer[bytes]
    content: Pointer[bytes]
class struct_llama_chat_message(_struct_llama_chat_message): ...
class struct_llama_chat_message_p(_struct_llama_chat_message, Pointer[struct_llama_chat_message]): ...

class _struct_llama_adapter_lora(CData):
    ...
class struct_llama_adapter_lora(_struct_llama_adapter_lora): ...
class struct_llama_adapter_lora_p(_struct_llama_adapter_lora, Pointer[struct_llama_adapter_lora]): ...

class _struct_llama_batch_ext(CData):
    ...
class struct_llama_batch_ext(_struct_llama_batch_ext): ...
class struct_llama_batch_ext_p(_struct_llama_batch_ext, Pointer[struct_llama_batch_ext]): ...

class _struct_llama_embd(CData):
    data: Pointer[float]
    n_rows: int
    n_embd: int
class struct_llama_embd(_struct_llama_embd): ...
class struct_llama_embd_p(_struct_llama_embd, Pointer[struct_llama_embd]): ...

class _struct_llama_sampler_data(CData):
    logits: struct_ggml_tensor_p
    probs: struct_ggml_tensor_p
    sampled: struct_ggml_tensor_p
    candidates: struct_ggml_tensor_p
class struct_llama_sampler_data(_struct_llama_sampler_data): ...
class struct_llama_sampler_data_p(_struct_llama_sampler_data, Pointer[struct_llama_sampler_data]): ...

class _struct_llama_sampler_i(CData):
    name: CData
    accept: CData
    apply: CData
    reset: CData
    clone: CData
    free: CData
    backend_init: CData
    backend_accept: CData
    backend_apply: CData
    backend_set_input: CData
    backend_reset: CData
    copy_state: CData
class struct_llama_sampler_i(_struct_llama_sampler_i): ...
class struct_llama_sampler_i_p(_struct_llama_sampler_i, Pointer[struct_llama_sampler_i]): ...

class _struct_llama_perf_context_data(CData):
    t_start_ms: float
    t_load_ms: float
    t_p_eval_ms: float
    t_eval_ms: float
    n_p_eval: int
    n_eval: int
    n_reused: int
    n_reallocs_same: int
    n_reallocs_diff: int
class struct_llama_perf_context_data(_struct_llama_perf_context_data): ...
class struct_llama_perf_context_data_p(_struct_llama_perf_context_data, Pointer[struct_llama_perf_context_data]): ...

class _struct_llama_perf_sampler_data(CData):
    t_sample_ms: float
    n_sample: int
class struct_llama_perf_sampler_data(_struct_llama_perf_sampler_data): ...
class struct_llama_perf_sampler_data_p(_struct_llama_perf_sampler_data, Pointer[struct_llama_perf_sampler_data]): ...

class _struct_llama_opt_params(CData):
    n_ctx_train: int
    param_filter: CData
    param_filter_ud: CData
    get_opt_pars: CData
    get_opt_pars_ud: CData
    optimizer_type: int
class struct_llama_opt_params(_struct_llama_opt_params): ...
class struct_llama_opt_params_p(_struct_llama_opt_params, Pointer[struct_llama_opt_params]): ...

class _struct_mtmd_context(CData):
    ...
class struct_mtmd_context(_struct_mtmd_context): ...
class struct_mtmd_context_p(_struct_mtmd_context, Pointer[struct_mtmd_context]): ...

class _struct_mtmd_bitmap(CData):
    ...
class struct_mtmd_bitmap(_struct_mtmd_bitmap): ...
class struct_mtmd_bitmap_p(_struct_mtmd_bitmap, Pointer[struct_mtmd_bitmap]): ...

class _struct_mtmd_image_tokens(CData):
    ...
class struct_mtmd_image_tokens(_struct_mtmd_image_tokens): ...
class struct_mtmd_image_tokens_p(_struct_mtmd_image_tokens, Pointer[struct_mtmd_image_tokens]): ...

class _struct_mtmd_input_chunk(CData):
    ...
class struct_mtmd_input_chunk(_struct_mtmd_input_chunk): ...
class struct_mtmd_input_chunk_p(_struct_mtmd_input_chunk, Pointer[struct_mtmd_input_chunk]): ...

class _struct_mtmd_input_chunks(CData):
    ...
class struct_mtmd_input_chunks(_struct_mtmd_input_chunks): ...
class struct_mtmd_input_chunks_p(_struct_mtmd_input_chunks, Pointer[struct_mtmd_input_chunks]): ...

class _struct_mtmd_batch(CData):
    ...
class struct_mtmd_batch(_struct_mtmd_batch): ...
class struct_mtmd_batch_p(_struct_mtmd_batch, Pointer[struct_mtmd_batch]): ...

class _struct_mtmd_gen_state(CData):
    ...
class struct_mtmd_gen_state(_struct_mtmd_gen_state): ...
class struct_mtmd_gen_state_p(_struct_mtmd_gen_state, Pointer[struct_mtmd_gen_state]): ...

class _struct_mtmd_input_text(CData):
    text: Pointer[bytes]
    text_len: int
    add_special: bool
    parse_special: bool
class struct_mtmd_input_text(_struct_mtmd_input_text): ...
class struct_mtmd_input_text_p(_struct_mtmd_input_text, Pointer[struct_mtmd_input_text]): ...

class _struct_mtmd_input_part(CData):
    text: struct_mtmd_input_text_p
    bitmap: struct_mtmd_bitmap_p
class struct_mtmd_input_part(_struct_mtmd_input_part): ...
class struct_mtmd_input_part_p(_struct_mtmd_input_part, Pointer[struct_mtmd_input_part]): ...

class _struct_mtmd_context_params(CData):
    use_gpu: bool
    device: struct_ggml_backend_device_p
    print_timings: bool
    n_threads: int
    image_marker: Pointer[bytes]
    media_marker: Pointer[bytes]
    flash_attn_type: int
    warmup: bool
    image_min_tokens: int
    image_max_tokens: int
    cb_eval: CData
    cb_eval_user_data: CData
    batch_max_tokens: int
    progress_callback: CData
    progress_callback_user_data: CData
class struct_mtmd_context_params(_struct_mtmd_context_params): ...
class struct_mtmd_context_params_p(_struct_mtmd_context_params, Pointer[struct_mtmd_context_params]): ...

class _struct_mtmd_video_config(CData):
    tmpl: int
    fps: float
    n_frames: int
    frame_width: int
    frame_height: int
class struct_mtmd_video_config(_struct_mtmd_video_config): ...
class struct_mtmd_video_config_p(_struct_mtmd_video_config, Pointer[struct_mtmd_video_config]): ...

class _struct_mtmd_decoder_pos(CData):
    t: int
    x: int
    y: int
    z: int
class struct_mtmd_decoder_pos(_struct_mtmd_decoder_pos): ...
class struct_mtmd_decoder_pos_p(_struct_mtmd_decoder_pos, Pointer[struct_mtmd_decoder_pos]): ...

class _struct_mtmd_caps(CData):
    inp_vision: bool
    inp_audio: bool
    gen_audio: bool
class struct_mtmd_caps(_struct_mtmd_caps): ...
class struct_mtmd_caps_p(_struct_mtmd_caps, Pointer[struct_mtmd_caps]): ...

class _struct_mtmd_audio_stream(CData):
    ...
class struct_mtmd_audio_stream(_struct_mtmd_audio_stream): ...
class struct_mtmd_audio_stream_p(_struct_mtmd_audio_stream, Pointer[struct_mtmd_audio_stream]): ...

class _struct_mtmd_audio_stream_params(CData):
    step_ms: int
    prompt: Pointer[int]
    n_prompt: int
class struct_mtmd_audio_stream_params(_struct_mtmd_audio_stream_params): ...
class struct_mtmd_audio_stream_params_p(_struct_mtmd_audio_stream_params, Pointer[struct_mtmd_audio_stream_params]): ...

class _struct_mtmd_gen_audio_info(CData):
    type: int
    sample_rate: int
    n_channels: int
    model_variant: Pointer[bytes]
    n_voices: int
class struct_mtmd_gen_audio_info(_struct_mtmd_gen_audio_info): ...
class struct_mtmd_gen_audio_info_p(_struct_mtmd_gen_audio_info, Pointer[struct_mtmd_gen_audio_info]): ...

class _struct_mtmd_gen_inp(CData):
    type: int
    code0: int
    embd: Pointer[float]
    top_k: int
    top_p: float
    temp: float
    penalty_repeat: float
    penalty_last_n: int
    codes: Pointer[int]
    n_codes: int
    feats: Pointer[float]
    n_feats: int
    speed: float
    backbone_state: Pointer[int]
    backbone_state_size: int
    backbone_n_past: int
    n_steps: int
    cfg_scale: float
class struct_mtmd_gen_inp(_struct_mtmd_gen_inp): ...
class struct_mtmd_gen_inp_p(_struct_mtmd_gen_inp, Pointer[struct_mtmd_gen_inp]): ...

class _struct_mtmd_gen_out(CData):
    codes: Pointer[int]
    n_codes: int
    feats: Pointer[float]
    n_feats: int
    embd: Pointer[float]
    is_eos: bool
    audio: Pointer[float]
    n_samples: int
class struct_mtmd_gen_out(_struct_mtmd_gen_out): ...
class struct_mtmd_gen_out_p(_struct_mtmd_gen_out, Pointer[struct_mtmd_gen_out]): ...

class _struct_mtmd_gen_state_params(CData):
    seed: int
class struct_mtmd_gen_state_params(_struct_mtmd_gen_state_params): ...
class struct_mtmd_gen_state_params_p(_struct_mtmd_gen_state_params, Pointer[struct_mtmd_gen_state_params]): ...

class _struct_mtmd_helper_video(CData):
    ...
class struct_mtmd_helper_video(_struct_mtmd_helper_video): ...
class struct_mtmd_helper_video_p(_struct_mtmd_helper_video, Pointer[struct_mtmd_helper_video]): ...

class _struct_mtmd_helper_video_stream_info(CData):
    width: int
    height: int
    fps: float
    n_frames: int
    duration: float
class struct_mtmd_helper_video_stream_info(_struct_mtmd_helper_video_stream_info): ...
class struct_mtmd_helper_video_stream_info_p(_struct_mtmd_helper_video_stream_info, Pointer[struct_mtmd_helper_video_stream_info]): ...

class _struct_mtmd_helper_video_decoder(CData):
    open: CData
    start: CData
    read_frame: CData
    read_audio: CData
    close: CData
    user_data: CData
class struct_mtmd_helper_video_decoder(_struct_mtmd_helper_video_decoder): ...
class struct_mtmd_helper_video_decoder_p(_struct_mtmd_helper_video_decoder, Pointer[struct_mtmd_helper_video_decoder]): ...

class _struct_mtmd_helper_video_init_params(CData):
    fps_target: float
    ffmpeg_bin_dir: Pointer[bytes]
    timestamp_interval_ms: int
    no_soundtrack: bool
    decoder: struct_mtmd_helper_video_decoder_p
class struct_mtmd_helper_video_init_params(_struct_mtmd_helper_video_init_params): ...
class struct_mtmd_helper_video_init_params_p(_struct_mtmd_helper_video_init_params, Pointer[struct_mtmd_helper_video_init_params]): ...

class _struct_mtmd_helper_init_opt(CData):
    video_params: struct_mtmd_helper_video_init_params
class struct_mtmd_helper_init_opt(_struct_mtmd_helper_init_opt): ...
class struct_mtmd_helper_init_opt_p(_struct_mtmd_helper_init_opt, Pointer[struct_mtmd_helper_init_opt]): ...

class _struct_mtmd_helper_bitmap_wrapper(CData):
    bitmap: struct_mtmd_bitmap_p
    video_ctx: struct_mtmd_helper_video_p
class struct_mtmd_helper_bitmap_wrapper(_struct_mtmd_helper_bitmap_wrapper): ...
class struct_mtmd_helper_bitmap_wrapper_p(_struct_mtmd_helper_bitmap_wrapper, Pointer[struct_mtmd_helper_bitmap_wrapper]): ...

class _struct_mtmd_helper_media_meta(CData):
    type: int
    width: int
    height: int
    sample_rate: int
    duration: float
    n_frames: int
class struct_mtmd_helper_media_meta(_struct_mtmd_helper_media_meta): ...
class struct_mtmd_helper_media_meta_p(_struct_mtmd_helper_media_meta, Pointer[struct_mtmd_helper_media_meta]): ...

class _struct_mtmd_helper_resampler(CData):
    ...
class struct_mtmd_helper_resampler(_struct_mtmd_helper_resampler): ...
class struct_mtmd_helper_resampler_p(_struct_mtmd_helper_resampler, Pointer[struct_mtmd_helper_resampler]): ...

class _struct_mtmd_helper_embd_batch(CData):
    n_tokens: int
    embd: Pointer[float]
    n_embd: int
    pos: Pointer[int]
    n_pos: int
    seq_id: int
class struct_mtmd_helper_embd_batch(_struct_mtmd_helper_embd_batch): ...
class struct_mtmd_helper_embd_batch_p(_struct_mtmd_helper_embd_batch, Pointer[struct_mtmd_helper_embd_batch]): ...

class _struct_mtmd_helper_video_info(CData):
    width: int
    height: int
    fps: float
    n_frames: int
class struct_mtmd_helper_video_info(_struct_mtmd_helper_video_info): ...
class struct_mtmd_helper_video_info_p(_struct_mtmd_helper_video_info, Pointer[struct_mtmd_helper_video_info]): ...

class _struct_mtmd_helper_cap(CData):
    chat: bool
    vision: bool
    audio: bool
    video: bool
    audio_stream: bool
    audio_duplex: bool
    text_gen: bool
    audio_gen: bool
    audio_gen_spk_ref: bool
class struct_mtmd_helper_cap(_struct_mtmd_helper_cap): ...
class struct_mtmd_helper_cap_p(_struct_mtmd_helper_cap, Pointer[struct_mtmd_helper_cap]): ...

class _struct_mtmd_helper_gen_audio(CData):
    ...
class struct_mtmd_helper_gen_audio(_struct_mtmd_helper_gen_audio): ...
class struct_mtmd_helper_gen_audio_p(_struct_mtmd_helper_gen_audio, Pointer[struct_mtmd_helper_gen_audio]): ...

class _struct_mtmd_helper_gen_audio_inp(CData):
    stream: bool
    seq_id: int
    prompt: Pointer[bytes]
    prompt_len: int
    n_past: int
    out_mode: int
    speaker_ref: struct_mtmd_bitmap_p
    speaker_ref_text: Pointer[bytes]
    lang: Pointer[bytes]
    top_k: int
    top_p: float
    temp: float
    seed: int
    speed: float
    loudness: float
    cfg_scale: float
    flow_steps: int
    out_type: int
class struct_mtmd_helper_gen_audio_inp(_struct_mtmd_helper_gen_audio_inp): ...
class struct_mtmd_helper_gen_audio_inp_p(_struct_mtmd_helper_gen_audio_inp, Pointer[struct_mtmd_helper_gen_audio_inp]): ...

class Lib:
    GGML_STATUS_ALLOC_FAILED: int
    GGML_STATUS_FAILED: int
    GGML_STATUS_SUCCESS: int
    GGML_STATUS_ABORTED: int
    GGML_TYPE_F32: int
    GGML_TYPE_F16: int
    GGML_TYPE_Q4_0: int
    GGML_TYPE_Q4_1: int
    GGML_TYPE_Q5_0: int
    GGML_TYPE_Q5_1: int
    GGML_TYPE_Q8_0: int
    GGML_TYPE_Q8_1: int
    GGML_TYPE_Q2_K: int
    GGML_TYPE_Q3_K: int
    GGML_TYPE_Q4_K: int
    GGML_TYPE_Q5_K: int
    GGML_TYPE_Q6_K: int
    GGML_TYPE_Q8_K: int
    GGML_TYPE_IQ2_XXS: int
    GGML_TYPE_IQ2_XS: int
    GGML_TYPE_IQ3_XXS: int
    GGML_TYPE_IQ1_S: int
    GGML_TYPE_IQ4_NL: int
    GGML_TYPE_IQ3_S: int
    GGML_TYPE_IQ2_S: int
    GGML_TYPE_IQ4_XS: int
    GGML_TYPE_I8: int
    GGML_TYPE_I16: int
    GGML_TYPE_I32: int
    GGML_TYPE_I64: int
    GGML_TYPE_F64: int
    GGML_TYPE_IQ1_M: int
    GGML_TYPE_BF16: int
    GGML_TYPE_TQ1_0: int
    GGML_TYPE_TQ2_0: int
    GGML_TYPE_MXFP4: int
    GGML_TYPE_NVFP4: int
    GGML_TYPE_Q1_0: int
    GGML_TYPE_Q2_0: int
    GGML_TYPE_F8_E4M3: int
    GGML_TYPE_COUNT: int
    GGML_PREC_UNDEFINED: int
    GGML_PREC_F32: int
    GGML_PREC_BF16: int
    GGML_PREC_F16: int
    GGML_PREC_Q8: int
    GGML_PREC_Q4: int
    GGML_HINT_NONE: int
    GGML_HINT_SRC0_IS_HADAMARD: int
    GGML_FTYPE_UNKNOWN: int
    GGML_FTYPE_ALL_F32: int
    GGML_FTYPE_MOSTLY_F16: int
    GGML_FTYPE_MOSTLY_Q4_0: int
    GGML_FTYPE_MOSTLY_Q4_1: int
    GGML_FTYPE_MOSTLY_Q4_1_SOME_F16: int
    GGML_FTYPE_MOSTLY_Q8_0: int
    GGML_FTYPE_MOSTLY_Q5_0: int
    GGML_FTYPE_MOSTLY_Q5_1: int
    GGML_FTYPE_MOSTLY_Q2_K: int
    GGML_FTYPE_MOSTLY_Q3_K: int
    GGML_FTYPE_MOSTLY_Q4_K: int
    GGML_FTYPE_MOSTLY_Q5_K: int
    GGML_FTYPE_MOSTLY_Q6_K: int
    GGML_FTYPE_MOSTLY_IQ2_XXS: int
    GGML_FTYPE_MOSTLY_IQ2_XS: int
    GGML_FTYPE_MOSTLY_IQ3_XXS: int
    GGML_FTYPE_MOSTLY_IQ1_S: int
    GGML_FTYPE_MOSTLY_IQ4_NL: int
    GGML_FTYPE_MOSTLY_IQ3_S: int
    GGML_FTYPE_MOSTLY_IQ2_S: int
    GGML_FTYPE_MOSTLY_IQ4_XS: int
    GGML_FTYPE_MOSTLY_IQ1_M: int
    GGML_FTYPE_MOSTLY_BF16: int
    GGML_FTYPE_MOSTLY_MXFP4: int
    GGML_FTYPE_MOSTLY_NVFP4: int
    GGML_FTYPE_MOSTLY_Q1_0: int
    GGML_FTYPE_MOSTLY_Q2_0: int
    GGML_FTYPE_MOSTLY_F8_E4M3: int
    GGML_OP_NONE: int
    GGML_OP_DUP: int
    GGML_OP_ADD: int
    GGML_OP_ADD_ID: int
    GGML_OP_ACC: int
    GGML_OP_SUB: int
    GGML_OP_MUL: int
    GGML_OP_DIV: int
    GGML_OP_SQR: int
    GGML_OP_SQRT: int
    GGML_OP_LOG: int
    GGML_OP_SIN: int
    GGML_OP_COS: int
    GGML_OP_SUM: int
    GGML_OP_SUM_ROWS: int
    GGML_OP_CUMSUM: int
    GGML_OP_MEAN: int
    GGML_OP_ARGMAX: int
    GGML_OP_COUNT_EQUAL: int
    GGML_OP_REPEAT: int
    GGML_OP_REPEAT_BACK: int
    GGML_OP_CONCAT: int
    GGML_OP_SILU_BACK: int
    GGML_OP_NORM: int
    GGML_OP_RMS_NORM: int
    GGML_OP_RMS_NORM_BACK: int
    GGML_OP_GROUP_NORM: int
    GGML_OP_L2_NORM: int
    GGML_OP_MUL_MAT: int
    GGML_OP_MUL_MAT_ID: int
    GGML_OP_OUT_PROD: int
    GGML_OP_SCALE: int
    GGML_OP_SET: int
    GGML_OP_CPY: int
    GGML_OP_CONT: int
    GGML_OP_RESHAPE: int
    GGML_OP_VIEW: int
    GGML_OP_PERMUTE: int
    GGML_OP_TRANSPOSE: int
    GGML_OP_GET_ROWS: int
    GGML_OP_GET_ROWS_BACK: int
    GGML_OP_SET_ROWS: int
    GGML_OP_DIAG: int
    GGML_OP_SOFT_MAX: int
    GGML_OP_SOFT_MAX_BACK: int
    GGML_OP_ROPE: int
    GGML_OP_ROPE_BACK: int
    GGML_OP_CLAMP: int
    GGML_OP_CONV_TRANSPOSE_1D: int
    GGML_OP_IM2COL: int
    GGML_OP_IM2COL_BACK: int
    GGML_OP_IM2COL_3D: int
    GGML_OP_COL2IM_1D: int
    GGML_OP_CONV_2D: int
    GGML_OP_CONV_3D: int
    GGML_OP_CONV_2D_DW: int
    GGML_OP_CONV_TRANSPOSE_2D: int
    GGML_OP_POOL_1D: int
    GGML_OP_POOL_2D: int
    GGML_OP_POOL_2D_BACK: int
    GGML_OP_UPSCALE: int
    GGML_OP_PAD: int
    GGML_OP_PAD_REFLECT_1D: int
    GGML_OP_ROLL: int
    GGML_OP_ARANGE: int
    GGML_OP_TIMESTEP_EMBEDDING: int
    GGML_OP_ARGSORT: int
    GGML_OP_TOP_K: int
    GGML_OP_LEAKY_RELU: int
    GGML_OP_TRI: int
    GGML_OP_FILL: int
    GGML_OP_FLASH_ATTN_EXT: int
    GGML_OP_FLASH_ATTN_BACK: int
    GGML_OP_SSM_CONV: int
    GGML_OP_SSM_SCAN: int
    GGML_OP_WIN_PART: int
    GGML_OP_WIN_UNPART: int
    GGML_OP_GET_REL_POS: int
    GGML_OP_ADD_REL_POS: int
    GGML_OP_RWKV_WKV6: int
    GGML_OP_GATED_LINEAR_ATTN: int
    GGML_OP_RWKV_WKV7: int
    GGML_OP_SOLVE_TRI: int
    GGML_OP_GATED_DELTA_NET: int
    GGML_OP_LIGHTNING_INDEXER: int
    GGML_OP_DSV4_HC_COMB: int
    GGML_OP_DSV4_HC_PRE: int
    GGML_OP_DSV4_HC_POST: int
    GGML_OP_TOP_K_MASK: int
    GGML_OP_UNARY: int
    GGML_OP_MAP_CUSTOM1: int
    GGML_OP_MAP_CUSTOM2: int
    GGML_OP_MAP_CUSTOM3: int
    GGML_OP_CUSTOM: int
    GGML_OP_CROSS_ENTROPY_LOSS: int
    GGML_OP_CROSS_ENTROPY_LOSS_BACK: int
    GGML_OP_OPT_STEP_ADAMW: int
    GGML_OP_OPT_STEP_SGD: int
    GGML_OP_GLU: int
    GGML_OP_SLEEP: int
    GGML_OP_SIGMOID_BACK: int
    GGML_OP_COUNT: int
    GGML_UNARY_OP_ABS: int
    GGML_UNARY_OP_SGN: int
    GGML_UNARY_OP_NEG: int
    GGML_UNARY_OP_STEP: int
    GGML_UNARY_OP_TANH: int
    GGML_UNARY_OP_ELU: int
    GGML_UNARY_OP_RELU: int
    GGML_UNARY_OP_SIGMOID: int
    GGML_UNARY_OP_GELU: int
    GGML_UNARY_OP_GELU_QUICK: int
    GGML_UNARY_OP_SILU: int
    GGML_UNARY_OP_HARDSWISH: int
    GGML_UNARY_OP_HARDSIGMOID: int
    GGML_UNARY_OP_EXP: int
    GGML_UNARY_OP_EXPM1: int
    GGML_UNARY_OP_SOFTPLUS: int
    GGML_UNARY_OP_GELU_ERF: int
    GGML_UNARY_OP_XIELU: int
    GGML_UNARY_OP_FLOOR: int
    GGML_UNARY_OP_CEIL: int
    GGML_UNARY_OP_ROUND: int
    GGML_UNARY_OP_TRUNC: int
    GGML_UNARY_OP_COUNT: int
    GGML_GLU_OP_REGLU: int
    GGML_GLU_OP_GEGLU: int
    GGML_GLU_OP_SWIGLU: int
    GGML_GLU_OP_SWIGLU_OAI: int
    GGML_GLU_OP_GEGLU_ERF: int
    GGML_GLU_OP_GEGLU_QUICK: int
    GGML_GLU_OP_SWIGLU_CLAMP: int
    GGML_GLU_OP_COUNT: int
    GGML_OBJECT_TYPE_TENSOR: int
    GGML_OBJECT_TYPE_GRAPH: int
    GGML_OBJECT_TYPE_WORK_BUFFER: int
    GGML_LOG_LEVEL_NONE: int
    GGML_LOG_LEVEL_DEBUG: int
    GGML_LOG_LEVEL_INFO: int
    GGML_LOG_LEVEL_WARN: int
    GGML_LOG_LEVEL_ERROR: int
    GGML_LOG_LEVEL_CONT: int
    GGML_TENSOR_FLAG_INPUT: int
    GGML_TENSOR_FLAG_OUTPUT: int
    GGML_TENSOR_FLAG_PARAM: int
    GGML_TENSOR_FLAG_LOSS: int
    GGML_TENSOR_FLAG_COMPUTE: int
    GGML_TRI_TYPE_UPPER_DIAG: int
    GGML_TRI_TYPE_UPPER: int
    GGML_TRI_TYPE_LOWER_DIAG: int
    GGML_TRI_TYPE_LOWER: int
    GGML_OP_POOL_MAX: int
    GGML_OP_POOL_AVG: int
    GGML_OP_POOL_COUNT: int
    GGML_SCALE_MODE_NEAREST: int
    GGML_SCALE_MODE_BILINEAR: int
    GGML_SCALE_MODE_BICUBIC: int
    GGML_SCALE_MODE_COUNT: int
    GGML_SCALE_FLAG_ALIGN_CORNERS: int
    GGML_SCALE_FLAG_ANTIALIAS: int
    GGML_SORT_ORDER_ASC: int
    GGML_SORT_ORDER_DESC: int
    GGML_SCHED_PRIO_LOW: int
    GGML_SCHED_PRIO_NORMAL: int
    GGML_SCHED_PRIO_MEDIUM: int
    GGML_SCHED_PRIO_HIGH: int
    GGML_SCHED_PRIO_REALTIME: int
    GGML_BACKEND_BUFFER_USAGE_ANY: int
    GGML_BACKEND_BUFFER_USAGE_WEIGHTS: int
    GGML_BACKEND_BUFFER_USAGE_COMPUTE: int
    GGML_BACKEND_DEVICE_TYPE_CPU: int
    GGML_BACKEND_DEVICE_TYPE_GPU: int
    GGML_BACKEND_DEVICE_TYPE_IGPU: int
    GGML_BACKEND_DEVICE_TYPE_ACCEL: int
    GGML_BACKEND_DEVICE_TYPE_META: int
    GGML_BACKEND_SPLIT_AXIS_0: int
    GGML_BACKEND_SPLIT_AXIS_1: int
    GGML_BACKEND_SPLIT_AXIS_2: int
    GGML_BACKEND_SPLIT_AXIS_3: int
    GGML_BACKEND_SPLIT_AXIS_MIRRORED: int
    GGML_BACKEND_SPLIT_AXIS_PARTIAL: int
    GGML_BACKEND_SPLIT_AXIS_NONE: int
    GGML_BACKEND_SPLIT_AXIS_UNKNOWN: int
    GGML_NUMA_STRATEGY_DISABLED: int
    GGML_NUMA_STRATEGY_DISTRIBUTE: int
    GGML_NUMA_STRATEGY_ISOLATE: int
    GGML_NUMA_STRATEGY_NUMACTL: int
    GGML_NUMA_STRATEGY_MIRROR: int
    GGML_NUMA_STRATEGY_COUNT: int
    GGML_OPT_LOSS_TYPE_MEAN: int
    GGML_OPT_LOSS_TYPE_SUM: int
    GGML_OPT_LOSS_TYPE_CROSS_ENTROPY: int
    GGML_OPT_LOSS_TYPE_MEAN_SQUARED_ERROR: int
    GGML_OPT_BUILD_TYPE_FORWARD: int
    GGML_OPT_BUILD_TYPE_GRAD: int
    GGML_OPT_BUILD_TYPE_OPT: int
    GGML_OPT_OPTIMIZER_TYPE_ADAMW: int
    GGML_OPT_OPTIMIZER_TYPE_SGD: int
    GGML_OPT_OPTIMIZER_TYPE_COUNT: int
    GGUF_TYPE_UINT8: int
    GGUF_TYPE_INT8: int
    GGUF_TYPE_UINT16: int
    GGUF_TYPE_INT16: int
    GGUF_TYPE_UINT32: int
    GGUF_TYPE_INT32: int
    GGUF_TYPE_FLOAT32: int
    GGUF_TYPE_BOOL: int
    GGUF_TYPE_STRING: int
    GGUF_TYPE_ARRAY: int
    GGUF_TYPE_UINT64: int
    GGUF_TYPE_INT64: int
    GGUF_TYPE_FLOAT64: int
    GGUF_TYPE_COUNT: int
    LLAMA_VOCAB_TYPE_NONE: int
    LLAMA_VOCAB_TYPE_SPM: int
    LLAMA_VOCAB_TYPE_BPE: int
    LLAMA_VOCAB_TYPE_WPM: int
    LLAMA_VOCAB_TYPE_UGM: int
    LLAMA_VOCAB_TYPE_RWKV: int
    LLAMA_VOCAB_TYPE_PLAMO2: int
    LLAMA_VOCAB_TYPE_TEST: int
    LLAMA_VOCAB_TYPE_PLAMO3: int
    LLAMA_ROPE_TYPE_NONE: int
    LLAMA_ROPE_TYPE_NORM: int
    LLAMA_ROPE_TYPE_NEOX: int
    LLAMA_ROPE_TYPE_MROPE: int
    LLAMA_ROPE_TYPE_IMROPE: int
    LLAMA_ROPE_TYPE_VISION: int
    LLAMA_TOKEN_TYPE_UNDEFINED: int
    LLAMA_TOKEN_TYPE_NORMAL: int
    LLAMA_TOKEN_TYPE_UNKNOWN: int
    LLAMA_TOKEN_TYPE_CONTROL: int
    LLAMA_TOKEN_TYPE_USER_DEFINED: int
    LLAMA_TOKEN_TYPE_UNUSED: int
    LLAMA_TOKEN_TYPE_BYTE: int
    LLAMA_TOKEN_ATTR_UNDEFINED: int
    LLAMA_TOKEN_ATTR_UNKNOWN: int
    LLAMA_TOKEN_ATTR_UNUSED: int
    LLAMA_TOKEN_ATTR_NORMAL: int
    LLAMA_TOKEN_ATTR_CONTROL: int
    LLAMA_TOKEN_ATTR_USER_DEFINED: int
    LLAMA_TOKEN_ATTR_BYTE: int
    LLAMA_TOKEN_ATTR_NORMALIZED: int
    LLAMA_TOKEN_ATTR_LSTRIP: int
    LLAMA_TOKEN_ATTR_RSTRIP: int
    LLAMA_TOKEN_ATTR_SINGLE_WORD: int
    LLAMA_FTYPE_ALL_F32: int
    LLAMA_FTYPE_MOSTLY_F16: int
    LLAMA_FTYPE_MOSTLY_Q4_0: int
    LLAMA_FTYPE_MOSTLY_Q4_1: int
    LLAMA_FTYPE_MOSTLY_Q8_0: int
    LLAMA_FTYPE_MOSTLY_Q5_0: int
    LLAMA_FTYPE_MOSTLY_Q5_1: int
    LLAMA_FTYPE_MOSTLY_Q2_K: int
    LLAMA_FTYPE_MOSTLY_Q3_K_S: int
    LLAMA_FTYPE_MOSTLY_Q3_K_M: int
    LLAMA_FTYPE_MOSTLY_Q3_K_L: int
    LLAMA_FTYPE_MOSTLY_Q4_K_S: int
    LLAMA_FTYPE_MOSTLY_Q4_K_M: int
    LLAMA_FTYPE_MOSTLY_Q5_K_S: int
    LLAMA_FTYPE_MOSTLY_Q5_K_M: int
    LLAMA_FTYPE_MOSTLY_Q6_K: int
    LLAMA_FTYPE_MOSTLY_IQ2_XXS: int
    LLAMA_FTYPE_MOSTLY_IQ2_XS: int
    LLAMA_FTYPE_MOSTLY_Q2_K_S: int
    LLAMA_FTYPE_MOSTLY_IQ3_XS: int
    LLAMA_FTYPE_MOSTLY_IQ3_XXS: int
    LLAMA_FTYPE_MOSTLY_IQ1_S: int
    LLAMA_FTYPE_MOSTLY_IQ4_NL: int
    LLAMA_FTYPE_MOSTLY_IQ3_S: int
    LLAMA_FTYPE_MOSTLY_IQ3_M: int
    LLAMA_FTYPE_MOSTLY_IQ2_S: int
    LLAMA_FTYPE_MOSTLY_IQ2_M: int
    LLAMA_FTYPE_MOSTLY_IQ4_XS: int
    LLAMA_FTYPE_MOSTLY_IQ1_M: int
    LLAMA_FTYPE_MOSTLY_BF16: int
    LLAMA_FTYPE_MOSTLY_TQ1_0: int
    LLAMA_FTYPE_MOSTLY_TQ2_0: int
    LLAMA_FTYPE_MOSTLY_MXFP4_MOE: int
    LLAMA_FTYPE_MOSTLY_NVFP4: int
    LLAMA_FTYPE_MOSTLY_Q1_0: int
    LLAMA_FTYPE_MOSTLY_Q2_0: int
    LLAMA_FTYPE_MOSTLY_F8_E4M3: int
    LLAMA_FTYPE_GUESSED: int
    LLAMA_ROPE_SCALING_TYPE_UNSPECIFIED: int
    LLAMA_ROPE_SCALING_TYPE_NONE: int
    LLAMA_ROPE_SCALING_TYPE_LINEAR: int
    LLAMA_ROPE_SCALING_TYPE_YARN: int
    LLAMA_ROPE_SCALING_TYPE_LONGROPE: int
    LLAMA_ROPE_SCALING_TYPE_MAX_VALUE: int
    LLAMA_POOLING_TYPE_UNSPECIFIED: int
    LLAMA_POOLING_TYPE_NONE: int
    LLAMA_POOLING_TYPE_MEAN: int
    LLAMA_POOLING_TYPE_CLS: int
    LLAMA_POOLING_TYPE_LAST: int
    LLAMA_POOLING_TYPE_RANK: int
    LLAMA_ATTENTION_TYPE_UNSPECIFIED: int
    LLAMA_ATTENTION_TYPE_CAUSAL: int
    LLAMA_ATTENTION_TYPE_NON_CAUSAL: int
    LLAMA_FLASH_ATTN_TYPE_AUTO: int
    LLAMA_FLASH_ATTN_TYPE_DISABLED: int
    LLAMA_FLASH_ATTN_TYPE_ENABLED: int
    LLAMA_SPLIT_MODE_NONE: int
    LLAMA_SPLIT_MODE_LAYER: int
    LLAMA_SPLIT_MODE_ROW: int
    LLAMA_SPLIT_MODE_TENSOR: int
    LLAMA_LOAD_MODE_AUTO: int
    LLAMA_LOAD_MODE_NONE: int
    LLAMA_LOAD_MODE_MMAP: int
    LLAMA_LOAD_MODE_MLOCK: int
    LLAMA_LOAD_MODE_MMAP_MLOCK: int
    LLAMA_LOAD_MODE_DIRECT_IO: int
    LLAMA_LAZY_MODE_OFF: int
    LLAMA_LAZY_MODE_AUTO: int
    LLAMA_LAZY_MODE_ON: int
    LLAMA_CONTEXT_TYPE_DEFAULT: int
    LLAMA_CONTEXT_TYPE_MTP: int
    LLAMA_DFLASH_VARIANT_NONE: int
    LLAMA_DFLASH_VARIANT_DFLASH: int
    LLAMA_DFLASH_VARIANT_DFLASH2: int
    LLAMA_DFLASH_VARIANT_DSPARK: int
    LLAMA_DFLASH_VARIANT_LILICORR: int
    LLAMA_KV_OVERRIDE_TYPE_INT: int
    LLAMA_KV_OVERRIDE_TYPE_FLOAT: int
    LLAMA_KV_OVERRIDE_TYPE_BOOL: int
    LLAMA_KV_OVERRIDE_TYPE_STR: int
    LLAMA_MODEL_META_KEY_SAMPLING_SEQUENCE: int
    LLAMA_MODEL_META_KEY_SAMPLING_TOP_K: int
    LLAMA_MODEL_META_KEY_SAMPLING_TOP_P: int
    LLAMA_MODEL_META_KEY_SAMPLING_MIN_P: int
    LLAMA_MODEL_META_KEY_SAMPLING_XTC_PROBABILITY: int
    LLAMA_MODEL_META_KEY_SAMPLING_XTC_THRESHOLD: int
    LLAMA_MODEL_META_KEY_SAMPLING_TEMP: int
    LLAMA_MODEL_META_KEY_SAMPLING_PENALTY_LAST_N: int
    LLAMA_MODEL_META_KEY_SAMPLING_PENALTY_REPEAT: int
    LLAMA_MODEL_META_KEY_SAMPLING_MIROSTAT: int
    LLAMA_MODEL_META_KEY_SAMPLING_MIROSTAT_TAU: int
    LLAMA_MODEL_META_KEY_SAMPLING_MIROSTAT_ETA: int
    LLAMA_PROCESS_TYPE_ENCODE: int
    LLAMA_PROCESS_TYPE_DECODE: int
    MTMD_INPUT_CHUNK_TYPE_TEXT: int
    MTMD_INPUT_CHUNK_TYPE_IMAGE: int
    MTMD_INPUT_CHUNK_TYPE_AUDIO: int
    MTMD_INPUT_CHUNK_TYPE_COUNT: int
    MTMD_VIDEO_TEMPLATE_DEFAULT: int
    MTMD_VIDEO_TEMPLATE_LFM3: int
    MTMD_VIDEO_TEMPLATE_LFM3_OMNI: int
    MTMD_VIDEO_TEMPLATE_QWEN3VL: int
    MTMD_GEN_AUDIO_TYPE_NONE: int
    MTMD_GEN_AUDIO_TYPE_QWEN3TTS: int
    MTMD_GEN_AUDIO_TYPE_POCKETTTS: int
    MTMD_GEN_AUDIO_TYPE_SOPRANO: int
    MTMD_GEN_AUDIO_TYPE_LFM3A: int
    MTMD_GEN_AUDIO_TYPE_CHATTERBOX: int
    MTMD_GEN_AUDIO_TYPE_DRAMA3: int
    MTMD_GEN_AUDIO_TYPE_ZONOS3: int
    MTMD_GEN_AUDIO_TYPE_YUE2: int
    MTMD_GEN_AUDIO_TYPE_MINIMAX_MUSIC3: int
    MTMD_GEN_AUDIO_TYPE_FISH_S2: int
    MTMD_GEN_AUDIO_TYPE_MOSHI: int
    MTMD_GEN_AUDIO_TYPE_KOKORO: int
    MTMD_GEN_AUDIO_TYPE_TINY_VOCA: int
    MTMD_GEN_AUDIO_TYPE_VOXCPM2: int
    MTMD_GEN_PROCESS_TYPE_GEN_CODE: int
    MTMD_GEN_PROCESS_TYPE_GEN_WAV: int
    MTMD_HELPER_MEDIA_TYPE_UNKNOWN: int
    MTMD_HELPER_MEDIA_TYPE_IMAGE: int
    MTMD_HELPER_MEDIA_TYPE_AUDIO: int
    MTMD_HELPER_MEDIA_TYPE_VIDEO: int
    MTMD_HELPER_GEN_AUDIO_OUTTYPE_PCM: int
    MTMD_HELPER_GEN_AUDIO_OUTTYPE_WAV: int
    MTMD_HELPER_GEN_AUDIO_OUT_AUTO: int
    MTMD_HELPER_GEN_AUDIO_OUT_TEXT: int
    MTMD_HELPER_GEN_AUDIO_OUT_AUDIO: int
    MTMD_HELPER_GEN_AUDIO_OUT_MIXED: int
    def ggml_set_abort_callback(self, callback: CData, /) -> CData:
        """ggml.h: ggml_abort_callback_t ggml_set_abort_callback(ggml_abort_callback_t callback);"""
    def ggml_abort(self, file: Pointer[bytes] | bytes, line: int, fmt: Pointer[bytes] | bytes, /, *args: CData) -> None:
        """ggml.h: void ggml_abort(const char * file, int line, const char * fmt, ...);"""
    def ggml_status_to_string(self, status: int, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_status_to_string(enum ggml_status status);"""
    def ggml_fp16_to_fp32(self, arg0: int, /) -> float:
        """ggml.h: float ggml_fp16_to_fp32(ggml_fp16_t);"""
    def ggml_fp32_to_fp16(self, arg0: float, /) -> int:
        """ggml.h: ggml_fp16_t ggml_fp32_to_fp16(float);"""
    def ggml_fp16_to_fp32_row(self, arg0: Pointer[int] | Sequence[int], arg1: Pointer[float] | Sequence[float], arg2: int, /) -> None:
        """ggml.h: void ggml_fp16_to_fp32_row(const ggml_fp16_t *, float *, int64_t);"""
    def ggml_fp32_to_fp16_row(self, arg0: Pointer[float] | Sequence[float], arg1: Pointer[int] | Sequence[int], arg2: int, /) -> None:
        """ggml.h: void ggml_fp32_to_fp16_row(const float *, ggml_fp16_t *, int64_t);"""
    def ggml_fp32_to_bf16(self, arg0: float, /) -> struct_ggml_bf16_t:
        """ggml.h: ggml_bf16_t ggml_fp32_to_bf16(float);"""
    def ggml_bf16_to_fp32(self, arg0: struct_ggml_bf16_t, /) -> float:
        """ggml.h: float ggml_bf16_to_fp32(ggml_bf16_t);"""
    def ggml_bf16_to_fp32_row(self, arg0: struct_ggml_bf16_t_p, arg1: Pointer[float] | Sequence[float], arg2: int, /) -> None:
        """ggml.h: void ggml_bf16_to_fp32_row(const ggml_bf16_t *, float *, int64_t);"""
    def ggml_fp32_to_bf16_row_ref(self, arg0: Pointer[float] | Sequence[float], arg1: struct_ggml_bf16_t_p, arg2: int, /) -> None:
        """ggml.h: void ggml_fp32_to_bf16_row_ref(const float *, ggml_bf16_t *, int64_t);"""
    def ggml_fp32_to_bf16_row(self, arg0: Pointer[float] | Sequence[float], arg1: struct_ggml_bf16_t_p, arg2: int, /) -> None:
        """ggml.h: void ggml_fp32_to_bf16_row(const float *, ggml_bf16_t *, int64_t);"""
    def ggml_guid_matches(self, guid_a: Pointer[Array[int]] | Sequence[Array[int]], guid_b: Pointer[Array[int]] | Sequence[Array[int]], /) -> bool:
        """ggml.h: bool ggml_guid_matches(ggml_guid_t guid_a, ggml_guid_t guid_b);"""
    def ggml_version(self, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_version(void);"""
    def ggml_commit(self, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_commit(void);"""
    def ggml_time_init(self, /) -> None:
        """ggml.h: void ggml_time_init(void);"""
    def ggml_time_ms(self, /) -> int:
        """ggml.h: int64_t ggml_time_ms(void);"""
    def ggml_time_us(self, /) -> int:
        """ggml.h: int64_t ggml_time_us(void);"""
    def ggml_cycles(self, /) -> int:
        """ggml.h: int64_t ggml_cycles(void);"""
    def ggml_cycles_per_ms(self, /) -> int:
        """ggml.h: int64_t ggml_cycles_per_ms(void);"""
    def ggml_fopen(self, fname: Pointer[bytes] | bytes, mode: Pointer[bytes] | bytes, /) -> Pointer[Any]:
        """ggml.h: FILE * ggml_fopen(const char * fname, const char * mode);"""
    def ggml_print_object(self, obj: struct_ggml_object_p, /) -> None:
        """ggml.h: void ggml_print_object(const struct ggml_object * obj);"""
    def ggml_print_objects(self, ctx: struct_ggml_context_p, /) -> None:
        """ggml.h: void ggml_print_objects(const struct ggml_context * ctx);"""
    def ggml_nelements(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: int64_t ggml_nelements(const struct ggml_tensor * tensor);"""
    def ggml_nrows(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: int64_t ggml_nrows(const struct ggml_tensor * tensor);"""
    def ggml_nbytes(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: size_t ggml_nbytes(const struct ggml_tensor * tensor);"""
    def ggml_nbytes_pad(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: size_t ggml_nbytes_pad(const struct ggml_tensor * tensor);"""
    def ggml_blck_size(self, type: int, /) -> int:
        """ggml.h: int64_t ggml_blck_size(enum ggml_type type);"""
    def ggml_type_size(self, type: int, /) -> int:
        """ggml.h: size_t ggml_type_size(enum ggml_type type);"""
    def ggml_row_size(self, type: int, ne: int, /) -> int:
        """ggml.h: size_t ggml_row_size(enum ggml_type type, int64_t ne);"""
    def ggml_type_name(self, type: int, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_type_name(enum ggml_type type);"""
    def ggml_op_name(self, op: int, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_op_name(enum ggml_op op);"""
    def ggml_op_symbol(self, op: int, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_op_symbol(enum ggml_op op);"""
    def ggml_unary_op_name(self, op: int, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_unary_op_name(enum ggml_unary_op op);"""
    def ggml_glu_op_name(self, op: int, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_glu_op_name(enum ggml_glu_op op);"""
    def ggml_op_desc(self, t: struct_ggml_tensor_p, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_op_desc(const struct ggml_tensor * t);"""
    def ggml_element_size(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: size_t ggml_element_size(const struct ggml_tensor * tensor);"""
    def ggml_is_quantized(self, type: int, /) -> bool:
        """ggml.h: bool ggml_is_quantized(enum ggml_type type);"""
    def ggml_ftype_to_ggml_type(self, ftype: int, /) -> int:
        """ggml.h: enum ggml_type ggml_ftype_to_ggml_type(enum ggml_ftype ftype);"""
    def ggml_is_transposed(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_transposed(const struct ggml_tensor * tensor);"""
    def ggml_is_permuted(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_permuted(const struct ggml_tensor * tensor);"""
    def ggml_is_empty(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_empty(const struct ggml_tensor * tensor);"""
    def ggml_is_view(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_view(const struct ggml_tensor * tensor);"""
    def ggml_is_scalar(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_scalar(const struct ggml_tensor * tensor);"""
    def ggml_is_vector(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_vector(const struct ggml_tensor * tensor);"""
    def ggml_is_matrix(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_matrix(const struct ggml_tensor * tensor);"""
    def ggml_is_3d(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_3d(const struct ggml_tensor * tensor);"""
    def ggml_n_dims(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: int ggml_n_dims(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_0(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_0(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_1(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_1(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_2(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_2(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_to_1(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_to_1(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_to_2(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_to_2(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_to_3(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_to_3(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguously_allocated(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguously_allocated(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_channels(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_channels(const struct ggml_tensor * tensor);"""
    def ggml_is_contiguous_rows(self, tensor: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_is_contiguous_rows(const struct ggml_tensor * tensor);"""
    def ggml_are_same_shape(self, t0: struct_ggml_tensor_p, t1: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_are_same_shape(const struct ggml_tensor * t0, const struct ggml_tensor * t1);"""
    def ggml_are_same_stride(self, t0: struct_ggml_tensor_p, t1: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_are_same_stride(const struct ggml_tensor * t0, const struct ggml_tensor * t1);"""
    def ggml_can_repeat(self, t0: struct_ggml_tensor_p, t1: struct_ggml_tensor_p, /) -> bool:
        """ggml.h: bool ggml_can_repeat(const struct ggml_tensor * t0, const struct ggml_tensor * t1);"""
    def ggml_tensor_overhead(self, /) -> int:
        """ggml.h: size_t ggml_tensor_overhead(void);"""
    def ggml_validate_row_data(self, type: int, data: CData | bytes, nbytes: int, /) -> bool:
        """ggml.h: bool ggml_validate_row_data(enum ggml_type type, const void * data, size_t nbytes);"""
    def ggml_init(self, params: struct_ggml_init_params, /) -> struct_ggml_context_p:
        """ggml.h: struct ggml_context * ggml_init(struct ggml_init_params params);"""
    def ggml_reset(self, ctx: struct_ggml_context_p, /) -> None:
        """ggml.h: void ggml_reset(struct ggml_context * ctx);"""
    def ggml_free(self, ctx: struct_ggml_context_p, /) -> None:
        """ggml.h: void ggml_free(struct ggml_context * ctx);"""
    def ggml_used_mem(self, ctx: struct_ggml_context_p, /) -> int:
        """ggml.h: size_t ggml_used_mem(const struct ggml_context * ctx);"""
    def ggml_get_no_alloc(self, ctx: struct_ggml_context_p, /) -> bool:
        """ggml.h: bool ggml_get_no_alloc(struct ggml_context * ctx);"""
    def ggml_set_no_alloc(self, ctx: struct_ggml_context_p, no_alloc: bool, /) -> None:
        """ggml.h: void ggml_set_no_alloc(struct ggml_context * ctx, bool no_alloc);"""
    def ggml_get_mem_buffer(self, ctx: struct_ggml_context_p, /) -> CData:
        """ggml.h: void * ggml_get_mem_buffer(const struct ggml_context * ctx);"""
    def ggml_get_mem_size(self, ctx: struct_ggml_context_p, /) -> int:
        """ggml.h: size_t ggml_get_mem_size(const struct ggml_context * ctx);"""
    def ggml_get_max_tensor_size(self, ctx: struct_ggml_context_p, /) -> int:
        """ggml.h: size_t ggml_get_max_tensor_size(const struct ggml_context * ctx);"""
    def ggml_new_tensor(self, ctx: struct_ggml_context_p, type: int, n_dims: int, ne: Pointer[int] | Sequence[int], /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_new_tensor(struct ggml_context * ctx, enum ggml_type type, int n_dims, const int64_t * ne);"""
    def ggml_new_tensor_1d(self, ctx: struct_ggml_context_p, type: int, ne0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_new_tensor_1d(struct ggml_context * ctx, enum ggml_type type, int64_t ne0);"""
    def ggml_new_tensor_2d(self, ctx: struct_ggml_context_p, type: int, ne0: int, ne1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_new_tensor_2d(struct ggml_context * ctx, enum ggml_type type, int64_t ne0, int64_t ne1);"""
    def ggml_new_tensor_3d(self, ctx: struct_ggml_context_p, type: int, ne0: int, ne1: int, ne2: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_new_tensor_3d(struct ggml_context * ctx, enum ggml_type type, int64_t ne0, int64_t ne1, int64_t ne2);"""
    def ggml_new_tensor_4d(self, ctx: struct_ggml_context_p, type: int, ne0: int, ne1: int, ne2: int, ne3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_new_tensor_4d(struct ggml_context * ctx, enum ggml_type type, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3);"""
    def ggml_new_buffer(self, ctx: struct_ggml_context_p, nbytes: int, /) -> CData:
        """ggml.h: void * ggml_new_buffer(struct ggml_context * ctx, size_t nbytes);"""
    def ggml_dup_tensor(self, ctx: struct_ggml_context_p, src: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dup_tensor(struct ggml_context * ctx, const struct ggml_tensor * src);"""
    def ggml_view_tensor(self, ctx: struct_ggml_context_p, src: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_view_tensor(struct ggml_context * ctx, struct ggml_tensor * src);"""
    def ggml_get_first_tensor(self, ctx: struct_ggml_context_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_get_first_tensor(const struct ggml_context * ctx);"""
    def ggml_get_next_tensor(self, ctx: struct_ggml_context_p, tensor: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_get_next_tensor(const struct ggml_context * ctx, struct ggml_tensor * tensor);"""
    def ggml_get_tensor(self, ctx: struct_ggml_context_p, name: Pointer[bytes] | bytes, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_get_tensor(struct ggml_context * ctx, const char * name);"""
    def ggml_unravel_index(self, tensor: struct_ggml_tensor_p, i: int, i0: Pointer[int] | Sequence[int], i1: Pointer[int] | Sequence[int], i2: Pointer[int] | Sequence[int], i3: Pointer[int] | Sequence[int], /) -> None:
        """ggml.h: void ggml_unravel_index(const struct ggml_tensor * tensor, int64_t i, int64_t * i0, int64_t * i1, int64_t * i2, int64_t * i3);"""
    def ggml_get_unary_op(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: enum ggml_unary_op ggml_get_unary_op(const struct ggml_tensor * tensor);"""
    def ggml_get_glu_op(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml.h: enum ggml_glu_op ggml_get_glu_op(const struct ggml_tensor * tensor);"""
    def ggml_get_data(self, tensor: struct_ggml_tensor_p, /) -> CData:
        """ggml.h: void * ggml_get_data(const struct ggml_tensor * tensor);"""
    def ggml_get_data_f32(self, tensor: struct_ggml_tensor_p, /) -> Pointer[float]:
        """ggml.h: float * ggml_get_data_f32(const struct ggml_tensor * tensor);"""
    def ggml_get_name(self, tensor: struct_ggml_tensor_p, /) -> Pointer[bytes]:
        """ggml.h: const char * ggml_get_name(const struct ggml_tensor * tensor);"""
    def ggml_set_name(self, tensor: struct_ggml_tensor_p, name: Pointer[bytes] | bytes, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_name(struct ggml_tensor * tensor, const char * name);"""
    def ggml_format_name(self, tensor: struct_ggml_tensor_p, fmt: Pointer[bytes] | bytes, /, *args: CData) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_format_name(struct ggml_tensor * tensor, const char * fmt, ...);"""
    def ggml_set_input(self, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_set_input(struct ggml_tensor * tensor);"""
    def ggml_set_output(self, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_set_output(struct ggml_tensor * tensor);"""
    def ggml_set_param(self, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_set_param(struct ggml_tensor * tensor);"""
    def ggml_set_loss(self, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_set_loss(struct ggml_tensor * tensor);"""
    def ggml_dup(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dup(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_dup_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dup_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_add(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_add(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_add_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_add_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_add_cast(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, type: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_add_cast(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, enum ggml_type type);"""
    def ggml_add_id(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, ids: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_add_id(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * ids);"""
    def ggml_acc(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, nb1: int, nb2: int, nb3: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_acc(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t nb1, size_t nb2, size_t nb3, size_t offset);"""
    def ggml_acc_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, nb1: int, nb2: int, nb3: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_acc_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t nb1, size_t nb2, size_t nb3, size_t offset);"""
    def ggml_sub(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sub(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_sub_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sub_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_mul(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_mul(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_mul_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_mul_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_div(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_div(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_div_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_div_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_sqr(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sqr(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sqr_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sqr_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sqrt(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sqrt(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sqrt_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sqrt_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_log(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_log(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_log_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_log_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_expm1(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_expm1(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_expm1_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_expm1_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_softplus(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_softplus(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_softplus_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_softplus_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sin(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sin(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sin_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sin_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_cos(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cos(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_cos_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cos_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sum(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sum(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sum_rows(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sum_rows(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_cumsum(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cumsum(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_mean(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_mean(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_argmax(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_argmax(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_count_equal(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_count_equal(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_repeat(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_repeat(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_repeat_4d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, ne3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_repeat_4d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3);"""
    def ggml_repeat_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_repeat_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_concat(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, dim: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_concat(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int dim);"""
    def ggml_abs(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_abs(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_abs_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_abs_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sgn(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sgn(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sgn_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sgn_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_neg(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_neg(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_neg_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_neg_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_step(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_step(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_step_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_step_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_tanh(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_tanh(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_tanh_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_tanh_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_elu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_elu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_elu_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_elu_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_relu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_relu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_leaky_relu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, negative_slope: float, inplace: bool, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_leaky_relu(struct ggml_context * ctx, struct ggml_tensor * a, float negative_slope, bool inplace);"""
    def ggml_relu_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_relu_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sigmoid(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sigmoid(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_sigmoid_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sigmoid_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_gelu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gelu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_gelu_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gelu_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_gelu_erf(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gelu_erf(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_gelu_erf_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gelu_erf_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_gelu_quick(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gelu_quick(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_gelu_quick_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gelu_quick_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_silu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_silu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_silu_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_silu_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_silu_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_silu_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_sigmoid_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sigmoid_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_hardswish(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_hardswish(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_hardsigmoid(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_hardsigmoid(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_exp(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_exp(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_exp_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_exp_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_floor(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_floor(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_floor_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_floor_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_ceil(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_ceil(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_ceil_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_ceil_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_round(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_round(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_round_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_round_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_trunc(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_trunc(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_trunc_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_trunc_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_xielu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, alpha_n: float, alpha_p: float, beta: float, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_xielu(struct ggml_context * ctx, struct ggml_tensor * a, float alpha_n, float alpha_p, float beta, float eps);"""
    def ggml_glu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, op: int, swapped: bool, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_glu(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_glu_op op, bool swapped);"""
    def ggml_reglu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reglu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_reglu_swapped(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reglu_swapped(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_geglu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_geglu_swapped(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_swapped(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_swiglu(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_swiglu(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_swiglu_swapped(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_swiglu_swapped(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_geglu_erf(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_erf(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_geglu_erf_swapped(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_erf_swapped(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_geglu_quick(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_quick(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_geglu_quick_swapped(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_quick_swapped(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_glu_split(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, op: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_glu_split(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, enum ggml_glu_op op);"""
    def ggml_reglu_split(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reglu_split(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_geglu_split(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_split(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_swiglu_split(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_swiglu_split(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_geglu_erf_split(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_erf_split(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_geglu_quick_split(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_geglu_quick_split(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_swiglu_oai(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, alpha: float, limit: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_swiglu_oai(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, float alpha, float limit);"""
    def ggml_swiglu_clamp(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, limit: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_swiglu_clamp(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, float limit);"""
    def ggml_norm(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_norm(struct ggml_context * ctx, struct ggml_tensor * a, float eps);"""
    def ggml_norm_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_norm_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float eps);"""
    def ggml_rms_norm(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rms_norm(struct ggml_context * ctx, struct ggml_tensor * a, float eps);"""
    def ggml_rms_norm_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rms_norm_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float eps);"""
    def ggml_group_norm(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, n_groups: int, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_group_norm(struct ggml_context * ctx, struct ggml_tensor * a, int n_groups, float eps);"""
    def ggml_group_norm_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, n_groups: int, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_group_norm_inplace(struct ggml_context * ctx, struct ggml_tensor * a, int n_groups, float eps);"""
    def ggml_l2_norm(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_l2_norm(struct ggml_context * ctx, struct ggml_tensor * a, float eps);"""
    def ggml_l2_norm_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_l2_norm_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float eps);"""
    def ggml_rms_norm_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, eps: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rms_norm_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, float eps);"""
    def ggml_prec_set_acc(self, a: struct_ggml_tensor_p, prec: int, /) -> bool:
        """ggml.h: bool ggml_prec_set_acc(struct ggml_tensor * a, enum ggml_prec prec);"""
    def ggml_prec_set_src(self, a: struct_ggml_tensor_p, prec: int, idx: int, /) -> bool:
        """ggml.h: bool ggml_prec_set_src(struct ggml_tensor * a, enum ggml_prec prec, int idx);"""
    def ggml_prec_get_acc(self, a: struct_ggml_tensor_p, /) -> int:
        """ggml.h: enum ggml_prec ggml_prec_get_acc(const struct ggml_tensor * a);"""
    def ggml_prec_get_src(self, a: struct_ggml_tensor_p, idx: int, /) -> int:
        """ggml.h: enum ggml_prec ggml_prec_get_src(const struct ggml_tensor * a, int idx);"""
    def ggml_mul_mat(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_mul_mat(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_mul_mat_set_hint(self, a: struct_ggml_tensor_p, hint: int, /) -> None:
        """ggml.h: void ggml_mul_mat_set_hint(struct ggml_tensor * a, enum ggml_op_hint hint);"""
    def ggml_mul_mat_id(self, ctx: struct_ggml_context_p, arg1: struct_ggml_tensor_p, b: struct_ggml_tensor_p, ids: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_mul_mat_id(struct ggml_context * ctx, struct ggml_tensor * as, struct ggml_tensor * b, struct ggml_tensor * ids);"""
    def ggml_out_prod(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_out_prod(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_scale(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, s: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_scale(struct ggml_context * ctx, struct ggml_tensor * a, float s);"""
    def ggml_scale_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, s: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_scale_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float s);"""
    def ggml_scale_bias(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, s: float, b: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_scale_bias(struct ggml_context * ctx, struct ggml_tensor * a, float s, float b);"""
    def ggml_scale_bias_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, s: float, b: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_scale_bias_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float s, float b);"""
    def ggml_set(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, nb1: int, nb2: int, nb3: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t nb1, size_t nb2, size_t nb3, size_t offset);"""
    def ggml_set_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, nb1: int, nb2: int, nb3: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t nb1, size_t nb2, size_t nb3, size_t offset);"""
    def ggml_set_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_1d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t offset);"""
    def ggml_set_1d_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_1d_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t offset);"""
    def ggml_set_2d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, nb1: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_2d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t nb1, size_t offset);"""
    def ggml_set_2d_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, nb1: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_2d_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, size_t nb1, size_t offset);"""
    def ggml_cpy(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cpy(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_cast(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, type: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cast(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_type type);"""
    def ggml_cont(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cont(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_cont_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cont_1d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0);"""
    def ggml_cont_2d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cont_2d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1);"""
    def ggml_cont_3d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cont_3d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2);"""
    def ggml_cont_4d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, ne3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cont_4d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3);"""
    def ggml_reshape(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reshape(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_reshape_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reshape_1d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0);"""
    def ggml_reshape_2d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reshape_2d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1);"""
    def ggml_reshape_3d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reshape_3d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2);"""
    def ggml_reshape_4d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, ne3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_reshape_4d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3);"""
    def ggml_view_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_view_1d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, size_t offset);"""
    def ggml_view_2d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, nb1: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_view_2d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, size_t nb1, size_t offset);"""
    def ggml_view_3d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, nb1: int, nb2: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_view_3d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2, size_t nb1, size_t nb2, size_t offset);"""
    def ggml_view_4d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, ne3: int, nb1: int, nb2: int, nb3: int, offset: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_view_4d(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3, size_t nb1, size_t nb2, size_t nb3, size_t offset);"""
    def ggml_permute(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, axis0: int, axis1: int, axis2: int, axis3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_permute(struct ggml_context * ctx, struct ggml_tensor * a, int axis0, int axis1, int axis2, int axis3);"""
    def ggml_transpose(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_transpose(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_get_rows(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_get_rows(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_get_rows_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_get_rows_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c);"""
    def ggml_set_rows(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_rows(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c);"""
    def ggml_diag(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_diag(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_clamp(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, min: float, max: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_clamp(struct ggml_context * ctx, struct ggml_tensor * a, float min, float max);"""
    def ggml_clamp_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, min: float, max: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_clamp_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float min, float max);"""
    def ggml_soft_max(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_soft_max(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_soft_max_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_soft_max_inplace(struct ggml_context * ctx, struct ggml_tensor * a);"""
    def ggml_soft_max_ext(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, mask: struct_ggml_tensor_p, scale: float, max_bias: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_soft_max_ext(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * mask, float scale, float max_bias);"""
    def ggml_soft_max_ext_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, mask: struct_ggml_tensor_p, scale: float, max_bias: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_soft_max_ext_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * mask, float scale, float max_bias);"""
    def ggml_soft_max_add_sinks(self, a: struct_ggml_tensor_p, sinks: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_soft_max_add_sinks(struct ggml_tensor * a, struct ggml_tensor * sinks);"""
    def ggml_soft_max_ext_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, scale: float, max_bias: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_soft_max_ext_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, float scale, float max_bias);"""
    def ggml_soft_max_ext_back_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, scale: float, max_bias: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_soft_max_ext_back_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, float scale, float max_bias);"""
    def ggml_rope(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, n_dims: int, mode: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int n_dims, int mode);"""
    def ggml_rope_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, n_dims: int, mode: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int n_dims, int mode);"""
    def ggml_rope_ext(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, n_dims: int, mode: int, n_ctx_orig: int, freq_base: float, freq_scale: float, ext_factor: float, attn_factor: float, beta_fast: float, beta_slow: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_ext(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, int n_dims, int mode, int n_ctx_orig, float freq_base, float freq_scale, float ext_factor, float attn_factor, float beta_fast, float beta_slow);"""
    def ggml_rope_multi(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, n_dims: int, sections: Pointer[int] | Sequence[int], mode: int, n_ctx_orig: int, freq_base: float, freq_scale: float, ext_factor: float, attn_factor: float, beta_fast: float, beta_slow: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_multi(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, int n_dims, int sections[4], int mode, int n_ctx_orig, float freq_base, float freq_scale, float ext_factor, float attn_factor, float beta_fast, float beta_slow);"""
    def ggml_rope_ext_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, n_dims: int, mode: int, n_ctx_orig: int, freq_base: float, freq_scale: float, ext_factor: float, attn_factor: float, beta_fast: float, beta_slow: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_ext_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, int n_dims, int mode, int n_ctx_orig, float freq_base, float freq_scale, float ext_factor, float attn_factor, float beta_fast, float beta_slow);"""
    def ggml_rope_multi_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, n_dims: int, sections: Pointer[int] | Sequence[int], mode: int, n_ctx_orig: int, freq_base: float, freq_scale: float, ext_factor: float, attn_factor: float, beta_fast: float, beta_slow: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_multi_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, int n_dims, int sections[4], int mode, int n_ctx_orig, float freq_base, float freq_scale, float ext_factor, float attn_factor, float beta_fast, float beta_slow);"""
    def ggml_rope_ext_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, n_dims: int, mode: int, n_ctx_orig: int, freq_base: float, freq_scale: float, ext_factor: float, attn_factor: float, beta_fast: float, beta_slow: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_ext_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, int n_dims, int mode, int n_ctx_orig, float freq_base, float freq_scale, float ext_factor, float attn_factor, float beta_fast, float beta_slow);"""
    def ggml_rope_multi_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, n_dims: int, sections: Pointer[int] | Sequence[int], mode: int, n_ctx_orig: int, freq_base: float, freq_scale: float, ext_factor: float, attn_factor: float, beta_fast: float, beta_slow: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_multi_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, int n_dims, int sections[4], int mode, int n_ctx_orig, float freq_base, float freq_scale, float ext_factor, float attn_factor, float beta_fast, float beta_slow);"""
    def ggml_rope_set_offset(self, a: struct_ggml_tensor_p, n_offs: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_set_offset(struct ggml_tensor * a, int n_offs);"""
    def ggml_rope_set_truncate(self, a: struct_ggml_tensor_p, truncate: bool, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rope_set_truncate(struct ggml_tensor * a, bool truncate);"""
    def ggml_im2col(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, s1: int, p0: int, p1: int, d0: int, d1: int, is_2D: bool, dst_type: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_im2col(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int s1, int p0, int p1, int d0, int d1, bool is_2D, enum ggml_type dst_type);"""
    def ggml_im2col_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, ne: Pointer[int] | Sequence[int], s0: int, s1: int, p0: int, p1: int, d0: int, d1: int, is_2D: bool, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_im2col_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int64_t * ne, int s0, int s1, int p0, int p1, int d0, int d1, bool is_2D);"""
    def ggml_col2im_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, s0: int, oc: int, p0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_col2im_1d(struct ggml_context * ctx, struct ggml_tensor * a, int s0, int oc, int p0);"""
    def ggml_conv_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, p0: int, d0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_1d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int p0, int d0);"""
    def ggml_conv_1d_ph(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s: int, d: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_1d_ph(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s, int d);"""
    def ggml_conv_1d_dw(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, p0: int, d0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_1d_dw(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int p0, int d0);"""
    def ggml_conv_1d_dw_ph(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, d0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_1d_dw_ph(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int d0);"""
    def ggml_conv_transpose_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, p0: int, d0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_transpose_1d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int p0, int d0);"""
    def ggml_conv_2d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, s1: int, p0: int, p1: int, d0: int, d1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_2d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int s1, int p0, int p1, int d0, int d1);"""
    def ggml_im2col_3d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, IC: int, s0: int, s1: int, s2: int, p0: int, p1: int, p2: int, d0: int, d1: int, d2: int, dst_type: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_im2col_3d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int64_t IC, int s0, int s1, int s2, int p0, int p1, int p2, int d0, int d1, int d2, enum ggml_type dst_type);"""
    def ggml_conv_3d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, IC: int, s0: int, s1: int, s2: int, p0: int, p1: int, p2: int, d0: int, d1: int, d2: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_3d(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int64_t IC, int s0, int s1, int s2, int p0, int p1, int p2, int d0, int d1, int d2);"""
    def ggml_conv_2d_sk_p0(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_2d_sk_p0(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_conv_2d_s1_ph(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_2d_s1_ph(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_conv_2d_dw(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, s1: int, p0: int, p1: int, d0: int, d1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_2d_dw(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int s1, int p0, int p1, int d0, int d1);"""
    def ggml_conv_2d_dw_direct(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, stride0: int, stride1: int, pad0: int, pad1: int, dilation0: int, dilation1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_2d_dw_direct(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int stride0, int stride1, int pad0, int pad1, int dilation0, int dilation1);"""
    def ggml_conv_transpose_2d_p0(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, stride: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_transpose_2d_p0(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int stride);"""
    def ggml_conv_2d_direct(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, s1: int, p0: int, p1: int, d0: int, d1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_2d_direct(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int s1, int p0, int p1, int d0, int d1);"""
    def ggml_conv_3d_direct(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, s0: int, s1: int, s2: int, p0: int, p1: int, p2: int, d0: int, d1: int, d2: int, n_channels: int, n_batch: int, n_channels_out: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_conv_3d_direct(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, int s0, int s1, int s2, int p0, int p1, int p2, int d0, int d1, int d2, int n_channels, int n_batch, int n_channels_out);"""
    def ggml_pool_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, op: int, k0: int, s0: int, p0: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pool_1d(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_op_pool op, int k0, int s0, int p0);"""
    def ggml_pool_2d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, op: int, k0: int, k1: int, s0: int, s1: int, p0: float, p1: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pool_2d(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_op_pool op, int k0, int k1, int s0, int s1, float p0, float p1);"""
    def ggml_pool_2d_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, af: struct_ggml_tensor_p, op: int, k0: int, k1: int, s0: int, s1: int, p0: float, p1: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pool_2d_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * af, enum ggml_op_pool op, int k0, int k1, int s0, int s1, float p0, float p1);"""
    def ggml_upscale(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, scale_factor: int, mode: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_upscale(struct ggml_context * ctx, struct ggml_tensor * a, int scale_factor, enum ggml_scale_mode mode);"""
    def ggml_interpolate(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, ne0: int, ne1: int, ne2: int, ne3: int, mode: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_interpolate(struct ggml_context * ctx, struct ggml_tensor * a, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3, uint32_t mode);"""
    def ggml_pad(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, p0: int, p1: int, p2: int, p3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pad(struct ggml_context * ctx, struct ggml_tensor * a, int p0, int p1, int p2, int p3);"""
    def ggml_pad_circular(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, p0: int, p1: int, p2: int, p3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pad_circular(struct ggml_context * ctx, struct ggml_tensor * a, int p0, int p1, int p2, int p3);"""
    def ggml_pad_ext(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, lp0: int, rp0: int, lp1: int, rp1: int, lp2: int, rp2: int, lp3: int, rp3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pad_ext(struct ggml_context * ctx, struct ggml_tensor * a, int lp0, int rp0, int lp1, int rp1, int lp2, int rp2, int lp3, int rp3);"""
    def ggml_pad_ext_circular(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, lp0: int, rp0: int, lp1: int, rp1: int, lp2: int, rp2: int, lp3: int, rp3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pad_ext_circular(struct ggml_context * ctx, struct ggml_tensor * a, int lp0, int rp0, int lp1, int rp1, int lp2, int rp2, int lp3, int rp3);"""
    def ggml_pad_reflect_1d(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, p0: int, p1: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_pad_reflect_1d(struct ggml_context * ctx, struct ggml_tensor * a, int p0, int p1);"""
    def ggml_roll(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, shift0: int, shift1: int, shift2: int, shift3: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_roll(struct ggml_context * ctx, struct ggml_tensor * a, int shift0, int shift1, int shift2, int shift3);"""
    def ggml_tri(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, type: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_tri(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_tri_type type);"""
    def ggml_fill(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, c: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_fill(struct ggml_context * ctx, struct ggml_tensor * a, float c);"""
    def ggml_fill_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, c: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_fill_inplace(struct ggml_context * ctx, struct ggml_tensor * a, float c);"""
    def ggml_timestep_embedding(self, ctx: struct_ggml_context_p, timesteps: struct_ggml_tensor_p, dim: int, max_period: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_timestep_embedding(struct ggml_context * ctx, struct ggml_tensor * timesteps, int dim, int max_period);"""
    def ggml_argsort(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, order: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_argsort(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_sort_order order);"""
    def ggml_argsort_top_k(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, k: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_argsort_top_k(struct ggml_context * ctx, struct ggml_tensor * a, int k);"""
    def ggml_top_k(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, k: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_top_k(struct ggml_context * ctx, struct ggml_tensor * a, int k);"""
    def ggml_arange(self, ctx: struct_ggml_context_p, start: float, stop: float, step: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_arange(struct ggml_context * ctx, float start, float stop, float step);"""
    def ggml_flash_attn_ext(self, ctx: struct_ggml_context_p, q: struct_ggml_tensor_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, mask: struct_ggml_tensor_p, scale: float, max_bias: float, logit_softcap: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_flash_attn_ext(struct ggml_context * ctx, struct ggml_tensor * q, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * mask, float scale, float max_bias, float logit_softcap);"""
    def ggml_flash_attn_ext_rows(self, ctx: struct_ggml_context_p, q: struct_ggml_tensor_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, mask: struct_ggml_tensor_p, kv_rows: struct_ggml_tensor_p, scale: float, max_bias: float, logit_softcap: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_flash_attn_ext_rows(struct ggml_context * ctx, struct ggml_tensor * q, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * mask, struct ggml_tensor * kv_rows, float scale, float max_bias, float logit_softcap);"""
    def ggml_flash_attn_ext_get_prec(self, a: struct_ggml_tensor_p, /) -> int:
        """ggml.h: enum ggml_prec ggml_flash_attn_ext_get_prec(const struct ggml_tensor * a);"""
    def ggml_flash_attn_ext_set_n_kv_max(self, a: struct_ggml_tensor_p, n_kv_max: int, /) -> None:
        """ggml.h: void ggml_flash_attn_ext_set_n_kv_max(struct ggml_tensor * a, int32_t n_kv_max);"""
    def ggml_flash_attn_ext_add_sinks(self, a: struct_ggml_tensor_p, sinks: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_flash_attn_ext_add_sinks(struct ggml_tensor * a, struct ggml_tensor * sinks);"""
    def ggml_flash_attn_back(self, ctx: struct_ggml_context_p, q: struct_ggml_tensor_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, d: struct_ggml_tensor_p, masked: bool, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_flash_attn_back(struct ggml_context * ctx, struct ggml_tensor * q, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * d, bool masked);"""
    def ggml_ssm_conv(self, ctx: struct_ggml_context_p, sx: struct_ggml_tensor_p, c: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_ssm_conv(struct ggml_context * ctx, struct ggml_tensor * sx, struct ggml_tensor * c);"""
    def ggml_ssm_scan(self, ctx: struct_ggml_context_p, s: struct_ggml_tensor_p, x: struct_ggml_tensor_p, dt: struct_ggml_tensor_p, A: struct_ggml_tensor_p, B: struct_ggml_tensor_p, C: struct_ggml_tensor_p, ids: struct_ggml_tensor_p, K: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_ssm_scan(struct ggml_context * ctx, struct ggml_tensor * s, struct ggml_tensor * x, struct ggml_tensor * dt, struct ggml_tensor * A, struct ggml_tensor * B, struct ggml_tensor * C, struct ggml_tensor * ids, int64_t K);"""
    def ggml_win_part(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, w: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_win_part(struct ggml_context * ctx, struct ggml_tensor * a, int w);"""
    def ggml_win_unpart(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, w0: int, h0: int, w: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_win_unpart(struct ggml_context * ctx, struct ggml_tensor * a, int w0, int h0, int w);"""
    def ggml_unary(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, op: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_unary(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_unary_op op);"""
    def ggml_unary_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, op: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_unary_inplace(struct ggml_context * ctx, struct ggml_tensor * a, enum ggml_unary_op op);"""
    def ggml_get_rel_pos(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, qh: int, kh: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_get_rel_pos(struct ggml_context * ctx, struct ggml_tensor * a, int qh, int kh);"""
    def ggml_add_rel_pos(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, pw: struct_ggml_tensor_p, ph: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_add_rel_pos(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * pw, struct ggml_tensor * ph);"""
    def ggml_add_rel_pos_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, pw: struct_ggml_tensor_p, ph: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_add_rel_pos_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * pw, struct ggml_tensor * ph);"""
    def ggml_rwkv_wkv6(self, ctx: struct_ggml_context_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, r: struct_ggml_tensor_p, tf: struct_ggml_tensor_p, td: struct_ggml_tensor_p, state: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rwkv_wkv6(struct ggml_context * ctx, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * r, struct ggml_tensor * tf, struct ggml_tensor * td, struct ggml_tensor * state);"""
    def ggml_gated_linear_attn(self, ctx: struct_ggml_context_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, q: struct_ggml_tensor_p, g: struct_ggml_tensor_p, state: struct_ggml_tensor_p, scale: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gated_linear_attn(struct ggml_context * ctx, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * q, struct ggml_tensor * g, struct ggml_tensor * state, float scale);"""
    def ggml_rwkv_wkv7(self, ctx: struct_ggml_context_p, r: struct_ggml_tensor_p, w: struct_ggml_tensor_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, state: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_rwkv_wkv7(struct ggml_context * ctx, struct ggml_tensor * r, struct ggml_tensor * w, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * state);"""
    def ggml_solve_tri(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, left: bool, lower: bool, uni: bool, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_solve_tri(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, bool left, bool lower, bool uni);"""
    def ggml_gated_delta_net(self, ctx: struct_ggml_context_p, q: struct_ggml_tensor_p, k: struct_ggml_tensor_p, v: struct_ggml_tensor_p, g: struct_ggml_tensor_p, beta: struct_ggml_tensor_p, state: struct_ggml_tensor_p, K: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_gated_delta_net(struct ggml_context * ctx, struct ggml_tensor * q, struct ggml_tensor * k, struct ggml_tensor * v, struct ggml_tensor * g, struct ggml_tensor * beta, struct ggml_tensor * state, int64_t K);"""
    def ggml_lightning_indexer(self, ctx: struct_ggml_context_p, q: struct_ggml_tensor_p, k: struct_ggml_tensor_p, weights: struct_ggml_tensor_p, mask: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_lightning_indexer(struct ggml_context * ctx, struct ggml_tensor * q, struct ggml_tensor * k, struct ggml_tensor * weights, struct ggml_tensor * mask);"""
    def ggml_dsv4_hc_comb(self, ctx: struct_ggml_context_p, mixes: struct_ggml_tensor_p, scale: struct_ggml_tensor_p, base: struct_ggml_tensor_p, eps: float, n_iter: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dsv4_hc_comb(struct ggml_context * ctx, struct ggml_tensor * mixes, struct ggml_tensor * scale, struct ggml_tensor * base, float eps, int32_t n_iter);"""
    def ggml_dsv4_hc_pre(self, ctx: struct_ggml_context_p, x: struct_ggml_tensor_p, weights: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dsv4_hc_pre(struct ggml_context * ctx, struct ggml_tensor * x, struct ggml_tensor * weights);"""
    def ggml_dsv4_hc_pre_gated(self, ctx: struct_ggml_context_p, x: struct_ggml_tensor_p, gate: struct_ggml_tensor_p, scale: float, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dsv4_hc_pre_gated(struct ggml_context * ctx, struct ggml_tensor * x, struct ggml_tensor * gate, float scale);"""
    def ggml_dsv4_hc_post(self, ctx: struct_ggml_context_p, x: struct_ggml_tensor_p, residual: struct_ggml_tensor_p, post: struct_ggml_tensor_p, comb: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_dsv4_hc_post(struct ggml_context * ctx, struct ggml_tensor * x, struct ggml_tensor * residual, struct ggml_tensor * post, struct ggml_tensor * comb);"""
    def ggml_top_k_mask(self, ctx: struct_ggml_context_p, mask: struct_ggml_tensor_p, top_k: struct_ggml_tensor_p, score: struct_ggml_tensor_p, blocks: struct_ggml_tensor_p, extra: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_top_k_mask(struct ggml_context * ctx, struct ggml_tensor * mask, struct ggml_tensor * top_k, struct ggml_tensor * score, struct ggml_tensor * blocks, struct ggml_tensor * extra);"""
    def ggml_map_custom1(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_map_custom1(struct ggml_context * ctx, struct ggml_tensor * a, ggml_custom1_op_t fun, int n_tasks, void * userdata);"""
    def ggml_map_custom1_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_map_custom1_inplace(struct ggml_context * ctx, struct ggml_tensor * a, ggml_custom1_op_t fun, int n_tasks, void * userdata);"""
    def ggml_map_custom2(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_map_custom2(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, ggml_custom2_op_t fun, int n_tasks, void * userdata);"""
    def ggml_map_custom2_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_map_custom2_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, ggml_custom2_op_t fun, int n_tasks, void * userdata);"""
    def ggml_map_custom3(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_map_custom3(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, ggml_custom3_op_t fun, int n_tasks, void * userdata);"""
    def ggml_map_custom3_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_map_custom3_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c, ggml_custom3_op_t fun, int n_tasks, void * userdata);"""
    def ggml_custom_4d(self, ctx: struct_ggml_context_p, type: int, ne0: int, ne1: int, ne2: int, ne3: int, args: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], n_args: int, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_custom_4d(struct ggml_context * ctx, enum ggml_type type, int64_t ne0, int64_t ne1, int64_t ne2, int64_t ne3, struct ggml_tensor * * args, int n_args, ggml_custom_op_t fun, int n_tasks, void * userdata);"""
    def ggml_custom_inplace(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, args: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], n_args: int, fun: CData, n_tasks: int, userdata: CData, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_custom_inplace(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * * args, int n_args, ggml_custom_op_t fun, int n_tasks, void * userdata);"""
    def ggml_sleep(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, us: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_sleep(struct ggml_context * ctx, struct ggml_tensor * a, int32_t us);"""
    def ggml_cross_entropy_loss(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cross_entropy_loss(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b);"""
    def ggml_cross_entropy_loss_back(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, b: struct_ggml_tensor_p, c: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_cross_entropy_loss_back(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * b, struct ggml_tensor * c);"""
    def ggml_opt_step_adamw(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, grad: struct_ggml_tensor_p, m: struct_ggml_tensor_p, v: struct_ggml_tensor_p, adamw_params: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_opt_step_adamw(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * grad, struct ggml_tensor * m, struct ggml_tensor * v, struct ggml_tensor * adamw_params);"""
    def ggml_opt_step_sgd(self, ctx: struct_ggml_context_p, a: struct_ggml_tensor_p, grad: struct_ggml_tensor_p, sgd_params: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_opt_step_sgd(struct ggml_context * ctx, struct ggml_tensor * a, struct ggml_tensor * grad, struct ggml_tensor * sgd_params);"""
    def ggml_build_forward_select(self, cgraph: struct_ggml_cgraph_p, tensors: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], n_tensors: int, idx: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_build_forward_select(struct ggml_cgraph * cgraph, struct ggml_tensor * * tensors, int n_tensors, int idx);"""
    def ggml_build_forward_expand(self, cgraph: struct_ggml_cgraph_p, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_build_forward_expand(struct ggml_cgraph * cgraph, struct ggml_tensor * tensor);"""
    def ggml_build_forward_order(self, cgraph: struct_ggml_cgraph_p, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_build_forward_order(struct ggml_cgraph * cgraph, struct ggml_tensor * tensor);"""
    def ggml_build_backward_expand(self, ctx: struct_ggml_context_p, cgraph: struct_ggml_cgraph_p, grad_accs: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], /) -> None:
        """ggml.h: void ggml_build_backward_expand(struct ggml_context * ctx, struct ggml_cgraph * cgraph, struct ggml_tensor * * grad_accs);"""
    def ggml_new_graph(self, ctx: struct_ggml_context_p, /) -> struct_ggml_cgraph_p:
        """ggml.h: struct ggml_cgraph * ggml_new_graph(struct ggml_context * ctx);"""
    def ggml_new_graph_custom(self, ctx: struct_ggml_context_p, size: int, grads: bool, /) -> struct_ggml_cgraph_p:
        """ggml.h: struct ggml_cgraph * ggml_new_graph_custom(struct ggml_context * ctx, size_t size, bool grads);"""
    def ggml_graph_dup(self, ctx: struct_ggml_context_p, cgraph: struct_ggml_cgraph_p, force_grads: bool, /) -> struct_ggml_cgraph_p:
        """ggml.h: struct ggml_cgraph * ggml_graph_dup(struct ggml_context * ctx, struct ggml_cgraph * cgraph, bool force_grads);"""
    def ggml_graph_cpy(self, src: struct_ggml_cgraph_p, dst: struct_ggml_cgraph_p, /) -> None:
        """ggml.h: void ggml_graph_cpy(struct ggml_cgraph * src, struct ggml_cgraph * dst);"""
    def ggml_graph_reset(self, cgraph: struct_ggml_cgraph_p, /) -> None:
        """ggml.h: void ggml_graph_reset(struct ggml_cgraph * cgraph);"""
    def ggml_graph_clear(self, cgraph: struct_ggml_cgraph_p, /) -> None:
        """ggml.h: void ggml_graph_clear(struct ggml_cgraph * cgraph);"""
    def ggml_graph_size(self, cgraph: struct_ggml_cgraph_p, /) -> int:
        """ggml.h: int ggml_graph_size(struct ggml_cgraph * cgraph);"""
    def ggml_graph_node(self, cgraph: struct_ggml_cgraph_p, i: int, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_graph_node(struct ggml_cgraph * cgraph, int i);"""
    def ggml_graph_nodes(self, cgraph: struct_ggml_cgraph_p, /) -> Pointer[struct_ggml_tensor_p]:
        """ggml.h: struct ggml_tensor * * ggml_graph_nodes(struct ggml_cgraph * cgraph);"""
    def ggml_graph_n_nodes(self, cgraph: struct_ggml_cgraph_p, /) -> int:
        """ggml.h: int ggml_graph_n_nodes(struct ggml_cgraph * cgraph);"""
    def ggml_graph_add_node(self, cgraph: struct_ggml_cgraph_p, tensor: struct_ggml_tensor_p, /) -> None:
        """ggml.h: void ggml_graph_add_node(struct ggml_cgraph * cgraph, struct ggml_tensor * tensor);"""
    def ggml_graph_overhead(self, /) -> int:
        """ggml.h: size_t ggml_graph_overhead(void);"""
    def ggml_graph_overhead_custom(self, size: int, grads: bool, /) -> int:
        """ggml.h: size_t ggml_graph_overhead_custom(size_t size, bool grads);"""
    def ggml_graph_get_tensor(self, cgraph: struct_ggml_cgraph_p, name: Pointer[bytes] | bytes, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_graph_get_tensor(const struct ggml_cgraph * cgraph, const char * name);"""
    def ggml_graph_get_grad(self, cgraph: struct_ggml_cgraph_p, node: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_graph_get_grad(const struct ggml_cgraph * cgraph, const struct ggml_tensor * node);"""
    def ggml_graph_get_grad_acc(self, cgraph: struct_ggml_cgraph_p, node: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_graph_get_grad_acc(const struct ggml_cgraph * cgraph, const struct ggml_tensor * node);"""
    def ggml_graph_print(self, cgraph: struct_ggml_cgraph_p, /) -> None:
        """ggml.h: void ggml_graph_print(const struct ggml_cgraph * cgraph);"""
    def ggml_graph_dump_dot(self, gb: struct_ggml_cgraph_p, cgraph: struct_ggml_cgraph_p, filename: Pointer[bytes] | bytes, /) -> None:
        """ggml.h: void ggml_graph_dump_dot(const struct ggml_cgraph * gb, const struct ggml_cgraph * cgraph, const char * filename);"""
    def ggml_log_get(self, log_callback: Pointer[CData] | Sequence[CData], user_data: Pointer[CData] | Sequence[CData], /) -> None:
        """ggml.h: void ggml_log_get(ggml_log_callback * log_callback, void * * user_data);"""
    def ggml_log_set(self, log_callback: CData, user_data: CData, /) -> None:
        """ggml.h: void ggml_log_set(ggml_log_callback log_callback, void * user_data);"""
    def ggml_set_zero(self, tensor: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml.h: struct ggml_tensor * ggml_set_zero(struct ggml_tensor * tensor);"""
    def ggml_quantize_init(self, type: int, /) -> None:
        """ggml.h: void ggml_quantize_init(enum ggml_type type);"""
    def ggml_quantize_free(self, /) -> None:
        """ggml.h: void ggml_quantize_free(void);"""
    def ggml_quantize_requires_imatrix(self, type: int, /) -> bool:
        """ggml.h: bool ggml_quantize_requires_imatrix(enum ggml_type type);"""
    def ggml_quantize_chunk(self, type: int, src: Pointer[float] | Sequence[float], dst: CData, start: int, nrows: int, n_per_row: int, imatrix: Pointer[float] | Sequence[float], /) -> int:
        """ggml.h: size_t ggml_quantize_chunk(enum ggml_type type, const float * src, void * dst, int64_t start, int64_t nrows, int64_t n_per_row, const float * imatrix);"""
    def ggml_get_type_traits(self, type: int, /) -> struct_ggml_type_traits_p:
        """ggml.h: const struct ggml_type_traits * ggml_get_type_traits(enum ggml_type type);"""
    def ggml_threadpool_params_default(self, n_threads: int, /) -> struct_ggml_threadpool_params:
        """ggml.h: struct ggml_threadpool_params ggml_threadpool_params_default(int n_threads);"""
    def ggml_threadpool_params_init(self, p: struct_ggml_threadpool_params_p, n_threads: int, /) -> None:
        """ggml.h: void ggml_threadpool_params_init(struct ggml_threadpool_params * p, int n_threads);"""
    def ggml_threadpool_params_match(self, p0: struct_ggml_threadpool_params_p, p1: struct_ggml_threadpool_params_p, /) -> bool:
        """ggml.h: bool ggml_threadpool_params_match(const struct ggml_threadpool_params * p0, const struct ggml_threadpool_params * p1);"""
    def ggml_tallocr_new(self, buffer: struct_ggml_backend_buffer_p, /) -> struct_ggml_tallocr:
        """ggml-alloc.h: struct ggml_tallocr ggml_tallocr_new(ggml_backend_buffer_t buffer);"""
    def ggml_tallocr_alloc(self, talloc: struct_ggml_tallocr_p, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml-alloc.h: enum ggml_status ggml_tallocr_alloc(struct ggml_tallocr * talloc, struct ggml_tensor * tensor);"""
    def ggml_gallocr_new(self, buft: struct_ggml_backend_buffer_type_p, /) -> struct_ggml_gallocr_p:
        """ggml-alloc.h: ggml_gallocr_t ggml_gallocr_new(ggml_backend_buffer_type_t buft);"""
    def ggml_gallocr_new_n(self, bufts: Pointer[struct_ggml_backend_buffer_type_p] | Sequence[struct_ggml_backend_buffer_type_p], n_bufs: int, /) -> struct_ggml_gallocr_p:
        """ggml-alloc.h: ggml_gallocr_t ggml_gallocr_new_n(ggml_backend_buffer_type_t * bufts, int n_bufs);"""
    def ggml_gallocr_free(self, galloc: struct_ggml_gallocr_p, /) -> None:
        """ggml-alloc.h: void ggml_gallocr_free(ggml_gallocr_t galloc);"""
    def ggml_gallocr_reserve(self, galloc: struct_ggml_gallocr_p, graph: struct_ggml_cgraph_p, /) -> bool:
        """ggml-alloc.h: bool ggml_gallocr_reserve(ggml_gallocr_t galloc, struct ggml_cgraph * graph);"""
    def ggml_gallocr_reserve_n_size(self, galloc: struct_ggml_gallocr_p, graph: struct_ggml_cgraph_p, node_buffer_ids: Pointer[int] | Sequence[int], leaf_buffer_ids: Pointer[int] | Sequence[int], sizes: Pointer[int] | Sequence[int], /) -> None:
        """ggml-alloc.h: void ggml_gallocr_reserve_n_size(ggml_gallocr_t galloc, struct ggml_cgraph * graph, const int * node_buffer_ids, const int * leaf_buffer_ids, size_t * sizes);"""
    def ggml_gallocr_reserve_n(self, galloc: struct_ggml_gallocr_p, graph: struct_ggml_cgraph_p, node_buffer_ids: Pointer[int] | Sequence[int], leaf_buffer_ids: Pointer[int] | Sequence[int], /) -> bool:
        """ggml-alloc.h: bool ggml_gallocr_reserve_n(ggml_gallocr_t galloc, struct ggml_cgraph * graph, const int * node_buffer_ids, const int * leaf_buffer_ids);"""
    def ggml_gallocr_alloc_graph(self, galloc: struct_ggml_gallocr_p, graph: struct_ggml_cgraph_p, /) -> bool:
        """ggml-alloc.h: bool ggml_gallocr_alloc_graph(ggml_gallocr_t galloc, struct ggml_cgraph * graph);"""
    def ggml_gallocr_get_buffer_size(self, galloc: struct_ggml_gallocr_p, buffer_id: int, /) -> int:
        """ggml-alloc.h: size_t ggml_gallocr_get_buffer_size(ggml_gallocr_t galloc, int buffer_id);"""
    def ggml_backend_alloc_ctx_tensors_from_buft_size(self, ctx: struct_ggml_context_p, buft: struct_ggml_backend_buffer_type_p, /) -> int:
        """ggml-alloc.h: size_t ggml_backend_alloc_ctx_tensors_from_buft_size(struct ggml_context * ctx, ggml_backend_buffer_type_t buft);"""
    def ggml_backend_alloc_ctx_tensors_from_buft(self, ctx: struct_ggml_context_p, buft: struct_ggml_backend_buffer_type_p, /) -> struct_ggml_backend_buffer_p:
        """ggml-alloc.h: struct ggml_backend_buffer * ggml_backend_alloc_ctx_tensors_from_buft(struct ggml_context * ctx, ggml_backend_buffer_type_t buft);"""
    def ggml_backend_alloc_ctx_tensors(self, ctx: struct_ggml_context_p, backend: struct_ggml_backend_p, /) -> struct_ggml_backend_buffer_p:
        """ggml-alloc.h: struct ggml_backend_buffer * ggml_backend_alloc_ctx_tensors(struct ggml_context * ctx, ggml_backend_t backend);"""
    def ggml_backend_buft_name(self, buft: struct_ggml_backend_buffer_type_p, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_buft_name(ggml_backend_buffer_type_t buft);"""
    def ggml_backend_buft_alloc_buffer(self, buft: struct_ggml_backend_buffer_type_p, size: int, /) -> struct_ggml_backend_buffer_p:
        """ggml-backend.h: ggml_backend_buffer_t ggml_backend_buft_alloc_buffer(ggml_backend_buffer_type_t buft, size_t size);"""
    def ggml_backend_buft_alloc_buffer_n(self, buft: struct_ggml_backend_buffer_type_p, tensors: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], n_tensors: int, /) -> struct_ggml_backend_buffer_p:
        """ggml-backend.h: ggml_backend_buffer_t ggml_backend_buft_alloc_buffer_n(ggml_backend_buffer_type_t buft, struct ggml_tensor * * tensors, int n_tensors);"""
    def ggml_backend_buft_get_alignment(self, buft: struct_ggml_backend_buffer_type_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buft_get_alignment(ggml_backend_buffer_type_t buft);"""
    def ggml_backend_buft_get_max_size(self, buft: struct_ggml_backend_buffer_type_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buft_get_max_size(ggml_backend_buffer_type_t buft);"""
    def ggml_backend_buft_get_alloc_size(self, buft: struct_ggml_backend_buffer_type_p, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buft_get_alloc_size(ggml_backend_buffer_type_t buft, const struct ggml_tensor * tensor);"""
    def ggml_backend_buft_get_alloc_size_n(self, buft: struct_ggml_backend_buffer_type_p, tensors: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], n_tensors: int, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buft_get_alloc_size_n(ggml_backend_buffer_type_t buft, struct ggml_tensor * * tensors, int n_tensors);"""
    def ggml_backend_buft_is_host(self, buft: struct_ggml_backend_buffer_type_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_buft_is_host(ggml_backend_buffer_type_t buft);"""
    def ggml_backend_buft_get_device(self, buft: struct_ggml_backend_buffer_type_p, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_buft_get_device(ggml_backend_buffer_type_t buft);"""
    def ggml_backend_buffer_name(self, buffer: struct_ggml_backend_buffer_p, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_buffer_name(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_free(self, buffer: struct_ggml_backend_buffer_p, /) -> None:
        """ggml-backend.h: void ggml_backend_buffer_free(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_get_base(self, buffer: struct_ggml_backend_buffer_p, /) -> CData:
        """ggml-backend.h: void * ggml_backend_buffer_get_base(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_get_size(self, buffer: struct_ggml_backend_buffer_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buffer_get_size(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_init_tensor(self, buffer: struct_ggml_backend_buffer_p, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_buffer_init_tensor(ggml_backend_buffer_t buffer, struct ggml_tensor * tensor);"""
    def ggml_backend_buffer_get_alignment(self, buffer: struct_ggml_backend_buffer_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buffer_get_alignment(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_get_max_size(self, buffer: struct_ggml_backend_buffer_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buffer_get_max_size(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_get_alloc_size(self, buffer: struct_ggml_backend_buffer_p, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_buffer_get_alloc_size(ggml_backend_buffer_t buffer, const struct ggml_tensor * tensor);"""
    def ggml_backend_buffer_clear(self, buffer: struct_ggml_backend_buffer_p, value: int, /) -> None:
        """ggml-backend.h: void ggml_backend_buffer_clear(ggml_backend_buffer_t buffer, uint8_t value);"""
    def ggml_backend_buffer_is_host(self, buffer: struct_ggml_backend_buffer_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_buffer_is_host(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_set_usage(self, buffer: struct_ggml_backend_buffer_p, usage: int, /) -> None:
        """ggml-backend.h: void ggml_backend_buffer_set_usage(ggml_backend_buffer_t buffer, enum ggml_backend_buffer_usage usage);"""
    def ggml_backend_buffer_get_usage(self, buffer: struct_ggml_backend_buffer_p, /) -> int:
        """ggml-backend.h: enum ggml_backend_buffer_usage ggml_backend_buffer_get_usage(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_get_type(self, buffer: struct_ggml_backend_buffer_p, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-backend.h: ggml_backend_buffer_type_t ggml_backend_buffer_get_type(ggml_backend_buffer_t buffer);"""
    def ggml_backend_buffer_reset(self, buffer: struct_ggml_backend_buffer_p, /) -> None:
        """ggml-backend.h: void ggml_backend_buffer_reset(ggml_backend_buffer_t buffer);"""
    def ggml_backend_tensor_copy(self, src: struct_ggml_tensor_p, dst: struct_ggml_tensor_p, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_copy(const struct ggml_tensor * src, struct ggml_tensor * dst);"""
    def ggml_backend_tensor_copy_n(self, srcs: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], dsts: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], n_tensors: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_copy_n(const struct ggml_tensor * const * srcs, struct ggml_tensor * const * dsts, size_t n_tensors);"""
    def ggml_backend_guid(self, backend: struct_ggml_backend_p, /) -> Pointer[Array[int]]:
        """ggml-backend.h: ggml_guid_t ggml_backend_guid(ggml_backend_t backend);"""
    def ggml_backend_name(self, backend: struct_ggml_backend_p, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_name(ggml_backend_t backend);"""
    def ggml_backend_free(self, backend: struct_ggml_backend_p, /) -> None:
        """ggml-backend.h: void ggml_backend_free(ggml_backend_t backend);"""
    def ggml_backend_get_default_buffer_type(self, backend: struct_ggml_backend_p, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-backend.h: ggml_backend_buffer_type_t ggml_backend_get_default_buffer_type(ggml_backend_t backend);"""
    def ggml_backend_alloc_buffer(self, backend: struct_ggml_backend_p, size: int, /) -> struct_ggml_backend_buffer_p:
        """ggml-backend.h: ggml_backend_buffer_t ggml_backend_alloc_buffer(ggml_backend_t backend, size_t size);"""
    def ggml_backend_get_alignment(self, backend: struct_ggml_backend_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_get_alignment(ggml_backend_t backend);"""
    def ggml_backend_get_max_size(self, backend: struct_ggml_backend_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_get_max_size(ggml_backend_t backend);"""
    def ggml_backend_tensor_set_async(self, backend: struct_ggml_backend_p, tensor: struct_ggml_tensor_p, data: CData | bytes, offset: int, size: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_set_async(ggml_backend_t backend, struct ggml_tensor * tensor, const void * data, size_t offset, size_t size);"""
    def ggml_backend_tensor_get_async(self, backend: struct_ggml_backend_p, tensor: struct_ggml_tensor_p, data: CData, offset: int, size: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_get_async(ggml_backend_t backend, const struct ggml_tensor * tensor, void * data, size_t offset, size_t size);"""
    def ggml_backend_tensor_set_2d_async(self, backend: struct_ggml_backend_p, tensor: struct_ggml_tensor_p, data: CData | bytes, offset: int, size: int, n_copies: int, stride_tensor: int, stride_data: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_set_2d_async(ggml_backend_t backend, struct ggml_tensor * tensor, const void * data, size_t offset, size_t size, size_t n_copies, size_t stride_tensor, size_t stride_data);"""
    def ggml_backend_tensor_get_2d_async(self, backend: struct_ggml_backend_p, tensor: struct_ggml_tensor_p, data: CData, offset: int, size: int, n_copies: int, stride_tensor: int, stride_data: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_get_2d_async(ggml_backend_t backend, const struct ggml_tensor * tensor, void * data, size_t offset, size_t size, size_t n_copies, size_t stride_tensor, size_t stride_data);"""
    def ggml_backend_tensor_set(self, tensor: struct_ggml_tensor_p, data: CData | bytes, offset: int, size: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_set(struct ggml_tensor * tensor, const void * data, size_t offset, size_t size);"""
    def ggml_backend_tensor_get(self, tensor: struct_ggml_tensor_p, data: CData, offset: int, size: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_get(const struct ggml_tensor * tensor, void * data, size_t offset, size_t size);"""
    def ggml_backend_tensor_set_2d(self, tensor: struct_ggml_tensor_p, data: CData | bytes, offset: int, size: int, n_copies: int, stride_tensor: int, stride_data: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_set_2d(struct ggml_tensor * tensor, const void * data, size_t offset, size_t size, size_t n_copies, size_t stride_tensor, size_t stride_data);"""
    def ggml_backend_tensor_get_2d(self, tensor: struct_ggml_tensor_p, data: CData, offset: int, size: int, n_copies: int, stride_tensor: int, stride_data: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_get_2d(const struct ggml_tensor * tensor, void * data, size_t offset, size_t size, size_t n_copies, size_t stride_tensor, size_t stride_data);"""
    def ggml_backend_tensor_set_n(self, tensors: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], data: CData | bytes, offsets: Pointer[int] | Sequence[int], sizes: Pointer[int] | Sequence[int], data_offsets: Pointer[int] | Sequence[int], n_tensors: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_set_n(struct ggml_tensor * const * tensors, const void * data, const size_t * offsets, const size_t * sizes, const size_t * data_offsets, size_t n_tensors);"""
    def ggml_backend_tensor_get_n(self, tensors: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], data: CData, offsets: Pointer[int] | Sequence[int], sizes: Pointer[int] | Sequence[int], data_offsets: Pointer[int] | Sequence[int], n_tensors: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_get_n(const struct ggml_tensor * const * tensors, void * data, const size_t * offsets, const size_t * sizes, const size_t * data_offsets, size_t n_tensors);"""
    def ggml_backend_tensor_memset(self, tensor: struct_ggml_tensor_p, value: int, offset: int, size: int, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_memset(struct ggml_tensor * tensor, uint8_t value, size_t offset, size_t size);"""
    def ggml_backend_synchronize(self, backend: struct_ggml_backend_p, /) -> None:
        """ggml-backend.h: void ggml_backend_synchronize(ggml_backend_t backend);"""
    def ggml_backend_graph_plan_create(self, backend: struct_ggml_backend_p, cgraph: struct_ggml_cgraph_p, /) -> CData:
        """ggml-backend.h: ggml_backend_graph_plan_t ggml_backend_graph_plan_create(ggml_backend_t backend, struct ggml_cgraph * cgraph);"""
    def ggml_backend_graph_plan_free(self, backend: struct_ggml_backend_p, plan: CData, /) -> None:
        """ggml-backend.h: void ggml_backend_graph_plan_free(ggml_backend_t backend, ggml_backend_graph_plan_t plan);"""
    def ggml_backend_graph_plan_compute(self, backend: struct_ggml_backend_p, plan: CData, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_graph_plan_compute(ggml_backend_t backend, ggml_backend_graph_plan_t plan);"""
    def ggml_backend_graph_compute(self, backend: struct_ggml_backend_p, cgraph: struct_ggml_cgraph_p, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_graph_compute(ggml_backend_t backend, struct ggml_cgraph * cgraph);"""
    def ggml_backend_graph_compute_async(self, backend: struct_ggml_backend_p, cgraph: struct_ggml_cgraph_p, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_graph_compute_async(ggml_backend_t backend, struct ggml_cgraph * cgraph);"""
    def ggml_backend_supports_op(self, backend: struct_ggml_backend_p, op: struct_ggml_tensor_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_supports_op(ggml_backend_t backend, const struct ggml_tensor * op);"""
    def ggml_backend_supports_buft(self, backend: struct_ggml_backend_p, buft: struct_ggml_backend_buffer_type_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_supports_buft(ggml_backend_t backend, ggml_backend_buffer_type_t buft);"""
    def ggml_backend_offload_op(self, backend: struct_ggml_backend_p, op: struct_ggml_tensor_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_offload_op(ggml_backend_t backend, const struct ggml_tensor * op);"""
    def ggml_backend_tensor_copy_async(self, backend_src: struct_ggml_backend_p, backend_dst: struct_ggml_backend_p, src: struct_ggml_tensor_p, dst: struct_ggml_tensor_p, /) -> None:
        """ggml-backend.h: void ggml_backend_tensor_copy_async(ggml_backend_t backend_src, ggml_backend_t backend_dst, const struct ggml_tensor * src, struct ggml_tensor * dst);"""
    def ggml_backend_get_device(self, backend: struct_ggml_backend_p, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_get_device(ggml_backend_t backend);"""
    def ggml_backend_event_new(self, device: struct_ggml_backend_device_p, /) -> struct_ggml_backend_event_p:
        """ggml-backend.h: ggml_backend_event_t ggml_backend_event_new(ggml_backend_dev_t device);"""
    def ggml_backend_event_free(self, event: struct_ggml_backend_event_p, /) -> None:
        """ggml-backend.h: void ggml_backend_event_free(ggml_backend_event_t event);"""
    def ggml_backend_event_record(self, event: struct_ggml_backend_event_p, backend: struct_ggml_backend_p, /) -> None:
        """ggml-backend.h: void ggml_backend_event_record(ggml_backend_event_t event, ggml_backend_t backend);"""
    def ggml_backend_event_synchronize(self, event: struct_ggml_backend_event_p, /) -> None:
        """ggml-backend.h: void ggml_backend_event_synchronize(ggml_backend_event_t event);"""
    def ggml_backend_event_wait(self, backend: struct_ggml_backend_p, event: struct_ggml_backend_event_p, /) -> None:
        """ggml-backend.h: void ggml_backend_event_wait(ggml_backend_t backend, ggml_backend_event_t event);"""
    def ggml_backend_dev_name(self, device: struct_ggml_backend_device_p, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_dev_name(ggml_backend_dev_t device);"""
    def ggml_backend_dev_description(self, device: struct_ggml_backend_device_p, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_dev_description(ggml_backend_dev_t device);"""
    def ggml_backend_dev_memory(self, device: struct_ggml_backend_device_p, free: Pointer[int] | Sequence[int], total: Pointer[int] | Sequence[int], /) -> None:
        """ggml-backend.h: void ggml_backend_dev_memory(ggml_backend_dev_t device, size_t * free, size_t * total);"""
    def ggml_backend_dev_type(self, device: struct_ggml_backend_device_p, /) -> int:
        """ggml-backend.h: enum ggml_backend_dev_type ggml_backend_dev_type(ggml_backend_dev_t device);"""
    def ggml_backend_dev_get_props(self, device: struct_ggml_backend_device_p, props: struct_ggml_backend_dev_props_p, /) -> None:
        """ggml-backend.h: void ggml_backend_dev_get_props(ggml_backend_dev_t device, struct ggml_backend_dev_props * props);"""
    def ggml_backend_dev_backend_reg(self, device: struct_ggml_backend_device_p, /) -> struct_ggml_backend_reg_p:
        """ggml-backend.h: ggml_backend_reg_t ggml_backend_dev_backend_reg(ggml_backend_dev_t device);"""
    def ggml_backend_dev_init(self, device: struct_ggml_backend_device_p, params: Pointer[bytes] | bytes, /) -> struct_ggml_backend_p:
        """ggml-backend.h: ggml_backend_t ggml_backend_dev_init(ggml_backend_dev_t device, const char * params);"""
    def ggml_backend_dev_buffer_type(self, device: struct_ggml_backend_device_p, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-backend.h: ggml_backend_buffer_type_t ggml_backend_dev_buffer_type(ggml_backend_dev_t device);"""
    def ggml_backend_dev_host_buffer_type(self, device: struct_ggml_backend_device_p, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-backend.h: ggml_backend_buffer_type_t ggml_backend_dev_host_buffer_type(ggml_backend_dev_t device);"""
    def ggml_backend_dev_buffer_from_host_ptr(self, device: struct_ggml_backend_device_p, ptr: CData, size: int, max_tensor_size: int, /) -> struct_ggml_backend_buffer_p:
        """ggml-backend.h: ggml_backend_buffer_t ggml_backend_dev_buffer_from_host_ptr(ggml_backend_dev_t device, void * ptr, size_t size, size_t max_tensor_size);"""
    def ggml_backend_dev_supports_op(self, device: struct_ggml_backend_device_p, op: struct_ggml_tensor_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_dev_supports_op(ggml_backend_dev_t device, const struct ggml_tensor * op);"""
    def ggml_backend_dev_supports_buft(self, device: struct_ggml_backend_device_p, buft: struct_ggml_backend_buffer_type_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_dev_supports_buft(ggml_backend_dev_t device, ggml_backend_buffer_type_t buft);"""
    def ggml_backend_dev_offload_op(self, device: struct_ggml_backend_device_p, op: struct_ggml_tensor_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_dev_offload_op(ggml_backend_dev_t device, const struct ggml_tensor * op);"""
    def ggml_backend_reg_name(self, reg: struct_ggml_backend_reg_p, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_reg_name(ggml_backend_reg_t reg);"""
    def ggml_backend_reg_dev_count(self, reg: struct_ggml_backend_reg_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_reg_dev_count(ggml_backend_reg_t reg);"""
    def ggml_backend_reg_dev_get(self, reg: struct_ggml_backend_reg_p, index: int, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_reg_dev_get(ggml_backend_reg_t reg, size_t index);"""
    def ggml_backend_reg_get_proc_address(self, reg: struct_ggml_backend_reg_p, name: Pointer[bytes] | bytes, /) -> CData:
        """ggml-backend.h: void * ggml_backend_reg_get_proc_address(ggml_backend_reg_t reg, const char * name);"""
    def ggml_backend_register(self, reg: struct_ggml_backend_reg_p, /) -> None:
        """ggml-backend.h: void ggml_backend_register(ggml_backend_reg_t reg);"""
    def ggml_backend_device_register(self, device: struct_ggml_backend_device_p, /) -> None:
        """ggml-backend.h: void ggml_backend_device_register(ggml_backend_dev_t device);"""
    def ggml_backend_reg_count(self, /) -> int:
        """ggml-backend.h: size_t ggml_backend_reg_count(void);"""
    def ggml_backend_reg_get(self, index: int, /) -> struct_ggml_backend_reg_p:
        """ggml-backend.h: ggml_backend_reg_t ggml_backend_reg_get(size_t index);"""
    def ggml_backend_reg_by_name(self, name: Pointer[bytes] | bytes, /) -> struct_ggml_backend_reg_p:
        """ggml-backend.h: ggml_backend_reg_t ggml_backend_reg_by_name(const char * name);"""
    def ggml_backend_dev_count(self, /) -> int:
        """ggml-backend.h: size_t ggml_backend_dev_count(void);"""
    def ggml_backend_dev_get(self, index: int, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_dev_get(size_t index);"""
    def ggml_backend_dev_by_name(self, name: Pointer[bytes] | bytes, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_dev_by_name(const char * name);"""
    def ggml_backend_dev_by_type(self, type: int, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_dev_by_type(enum ggml_backend_dev_type type);"""
    def ggml_backend_init_by_name(self, name: Pointer[bytes] | bytes, params: Pointer[bytes] | bytes, /) -> struct_ggml_backend_p:
        """ggml-backend.h: ggml_backend_t ggml_backend_init_by_name(const char * name, const char * params);"""
    def ggml_backend_init_by_type(self, type: int, params: Pointer[bytes] | bytes, /) -> struct_ggml_backend_p:
        """ggml-backend.h: ggml_backend_t ggml_backend_init_by_type(enum ggml_backend_dev_type type, const char * params);"""
    def ggml_backend_init_best(self, /) -> struct_ggml_backend_p:
        """ggml-backend.h: ggml_backend_t ggml_backend_init_best(void);"""
    def ggml_backend_load(self, path: Pointer[bytes] | bytes, /) -> struct_ggml_backend_reg_p:
        """ggml-backend.h: ggml_backend_reg_t ggml_backend_load(const char * path);"""
    def ggml_backend_unload(self, reg: struct_ggml_backend_reg_p, /) -> None:
        """ggml-backend.h: void ggml_backend_unload(ggml_backend_reg_t reg);"""
    def ggml_backend_load_all(self, /) -> None:
        """ggml-backend.h: void ggml_backend_load_all(void);"""
    def ggml_backend_load_all_from_path(self, dir_path: Pointer[bytes] | bytes, /) -> None:
        """ggml-backend.h: void ggml_backend_load_all_from_path(const char * dir_path);"""
    def ggml_backend_sched_new(self, backends: Pointer[struct_ggml_backend_p] | Sequence[struct_ggml_backend_p], bufts: Pointer[struct_ggml_backend_buffer_type_p] | Sequence[struct_ggml_backend_buffer_type_p], n_backends: int, graph_size: int, parallel: bool, op_offload: bool, /) -> struct_ggml_backend_sched_p:
        """ggml-backend.h: ggml_backend_sched_t ggml_backend_sched_new(ggml_backend_t * backends, ggml_backend_buffer_type_t * bufts, int n_backends, size_t graph_size, bool parallel, bool op_offload);"""
    def ggml_backend_sched_free(self, sched: struct_ggml_backend_sched_p, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_free(ggml_backend_sched_t sched);"""
    def ggml_backend_sched_reserve_size(self, sched: struct_ggml_backend_sched_p, measure_graph: struct_ggml_cgraph_p, sizes: Pointer[int] | Sequence[int], /) -> None:
        """ggml-backend.h: void ggml_backend_sched_reserve_size(ggml_backend_sched_t sched, struct ggml_cgraph * measure_graph, size_t * sizes);"""
    def ggml_backend_sched_reserve(self, sched: struct_ggml_backend_sched_p, measure_graph: struct_ggml_cgraph_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_sched_reserve(ggml_backend_sched_t sched, struct ggml_cgraph * measure_graph);"""
    def ggml_backend_sched_get_n_backends(self, sched: struct_ggml_backend_sched_p, /) -> int:
        """ggml-backend.h: int ggml_backend_sched_get_n_backends(ggml_backend_sched_t sched);"""
    def ggml_backend_sched_get_backend(self, sched: struct_ggml_backend_sched_p, i: int, /) -> struct_ggml_backend_p:
        """ggml-backend.h: ggml_backend_t ggml_backend_sched_get_backend(ggml_backend_sched_t sched, int i);"""
    def ggml_backend_sched_get_n_splits(self, sched: struct_ggml_backend_sched_p, /) -> int:
        """ggml-backend.h: int ggml_backend_sched_get_n_splits(ggml_backend_sched_t sched);"""
    def ggml_backend_sched_get_n_copies(self, sched: struct_ggml_backend_sched_p, /) -> int:
        """ggml-backend.h: int ggml_backend_sched_get_n_copies(ggml_backend_sched_t sched);"""
    def ggml_backend_sched_get_buffer_type(self, sched: struct_ggml_backend_sched_p, backend: struct_ggml_backend_p, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-backend.h: ggml_backend_buffer_type_t ggml_backend_sched_get_buffer_type(ggml_backend_sched_t sched, ggml_backend_t backend);"""
    def ggml_backend_sched_get_buffer_size(self, sched: struct_ggml_backend_sched_p, backend: struct_ggml_backend_p, /) -> int:
        """ggml-backend.h: size_t ggml_backend_sched_get_buffer_size(ggml_backend_sched_t sched, ggml_backend_t backend);"""
    def ggml_backend_sched_set_tensor_backend(self, sched: struct_ggml_backend_sched_p, node: struct_ggml_tensor_p, backend: struct_ggml_backend_p, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_set_tensor_backend(ggml_backend_sched_t sched, struct ggml_tensor * node, ggml_backend_t backend);"""
    def ggml_backend_sched_get_tensor_backend(self, sched: struct_ggml_backend_sched_p, node: struct_ggml_tensor_p, /) -> struct_ggml_backend_p:
        """ggml-backend.h: ggml_backend_t ggml_backend_sched_get_tensor_backend(ggml_backend_sched_t sched, struct ggml_tensor * node);"""
    def ggml_backend_sched_split_graph(self, sched: struct_ggml_backend_sched_p, graph: struct_ggml_cgraph_p, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_split_graph(ggml_backend_sched_t sched, struct ggml_cgraph * graph);"""
    def ggml_backend_sched_alloc_graph(self, sched: struct_ggml_backend_sched_p, graph: struct_ggml_cgraph_p, /) -> bool:
        """ggml-backend.h: bool ggml_backend_sched_alloc_graph(ggml_backend_sched_t sched, struct ggml_cgraph * graph);"""
    def ggml_backend_sched_graph_compute(self, sched: struct_ggml_backend_sched_p, graph: struct_ggml_cgraph_p, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_sched_graph_compute(ggml_backend_sched_t sched, struct ggml_cgraph * graph);"""
    def ggml_backend_sched_graph_compute_async(self, sched: struct_ggml_backend_sched_p, graph: struct_ggml_cgraph_p, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_sched_graph_compute_async(ggml_backend_sched_t sched, struct ggml_cgraph * graph);"""
    def ggml_backend_sched_synchronize(self, sched: struct_ggml_backend_sched_p, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_synchronize(ggml_backend_sched_t sched);"""
    def ggml_backend_sched_reset(self, sched: struct_ggml_backend_sched_p, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_reset(ggml_backend_sched_t sched);"""
    def ggml_backend_sched_set_eval_callback(self, sched: struct_ggml_backend_sched_p, callback: CData, user_data: CData, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_set_eval_callback(ggml_backend_sched_t sched, ggml_backend_sched_eval_callback callback, void * user_data);"""
    def ggml_backend_sched_set_copy_callback(self, sched: struct_ggml_backend_sched_p, callback: CData, user_data: CData, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_set_copy_callback(ggml_backend_sched_t sched, ggml_backend_sched_copy_callback callback, void * user_data);"""
    def ggml_backend_sched_set_realloc_callback(self, sched: struct_ggml_backend_sched_p, callback: CData, user_data: CData, /) -> None:
        """ggml-backend.h: void ggml_backend_sched_set_realloc_callback(ggml_backend_sched_t sched, ggml_backend_sched_realloc_callback callback, void * user_data);"""
    def ggml_backend_meta_split_axis_name(self, split_axis: int, /) -> Pointer[bytes]:
        """ggml-backend.h: const char * ggml_backend_meta_split_axis_name(enum ggml_backend_meta_split_axis split_axis);"""
    def ggml_backend_meta_device(self, devs: Pointer[struct_ggml_backend_device_p] | Sequence[struct_ggml_backend_device_p], n_devs: int, get_split_state: CData, get_split_state_ud: CData, /) -> struct_ggml_backend_device_p:
        """ggml-backend.h: ggml_backend_dev_t ggml_backend_meta_device(ggml_backend_dev_t * devs, size_t n_devs, ggml_backend_meta_get_split_state_t get_split_state, void * get_split_state_ud);"""
    def ggml_backend_graph_copy(self, backend: struct_ggml_backend_p, graph: struct_ggml_cgraph_p, /) -> struct_ggml_backend_graph_copy:
        """ggml-backend.h: struct ggml_backend_graph_copy ggml_backend_graph_copy(ggml_backend_t backend, struct ggml_cgraph * graph);"""
    def ggml_backend_graph_copy_free(self, copy: struct_ggml_backend_graph_copy, /) -> None:
        """ggml-backend.h: void ggml_backend_graph_copy_free(struct ggml_backend_graph_copy copy);"""
    def ggml_backend_compare_graph_backend(self, backend1: struct_ggml_backend_p, backend2: struct_ggml_backend_p, graph: struct_ggml_cgraph_p, callback: CData, user_data: CData, test_nodes: Pointer[struct_ggml_tensor_p] | Sequence[struct_ggml_tensor_p], num_test_nodes: int, /) -> bool:
        """ggml-backend.h: bool ggml_backend_compare_graph_backend(ggml_backend_t backend1, ggml_backend_t backend2, struct ggml_cgraph * graph, ggml_backend_eval_callback callback, void * user_data, const struct ggml_tensor * const * test_nodes, size_t num_test_nodes);"""
    def ggml_backend_tensor_alloc(self, buffer: struct_ggml_backend_buffer_p, tensor: struct_ggml_tensor_p, addr: CData, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_tensor_alloc(ggml_backend_buffer_t buffer, struct ggml_tensor * tensor, void * addr);"""
    def ggml_backend_view_init(self, tensor: struct_ggml_tensor_p, /) -> int:
        """ggml-backend.h: enum ggml_status ggml_backend_view_init(struct ggml_tensor * tensor);"""
    def ggml_backend_cpu_buffer_from_ptr(self, ptr: CData, size: int, /) -> struct_ggml_backend_buffer_p:
        """ggml-backend.h: ggml_backend_buffer_t ggml_backend_cpu_buffer_from_ptr(void * ptr, size_t size);"""
    def ggml_backend_cpu_buffer_type(self, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-backend.h: ggml_backend_buffer_type_t ggml_backend_cpu_buffer_type(void);"""
    def ggml_numa_init(self, numa: int, /) -> None:
        """ggml-cpu.h: void ggml_numa_init(enum ggml_numa_strategy numa);"""
    def ggml_is_numa(self, /) -> bool:
        """ggml-cpu.h: bool ggml_is_numa(void);"""
    def ggml_new_i32(self, ctx: struct_ggml_context_p, value: int, /) -> struct_ggml_tensor_p:
        """ggml-cpu.h: struct ggml_tensor * ggml_new_i32(struct ggml_context * ctx, int32_t value);"""
    def ggml_new_f32(self, ctx: struct_ggml_context_p, value: float, /) -> struct_ggml_tensor_p:
        """ggml-cpu.h: struct ggml_tensor * ggml_new_f32(struct ggml_context * ctx, float value);"""
    def ggml_set_i32(self, tensor: struct_ggml_tensor_p, value: int, /) -> struct_ggml_tensor_p:
        """ggml-cpu.h: struct ggml_tensor * ggml_set_i32(struct ggml_tensor * tensor, int32_t value);"""
    def ggml_set_f32(self, tensor: struct_ggml_tensor_p, value: float, /) -> struct_ggml_tensor_p:
        """ggml-cpu.h: struct ggml_tensor * ggml_set_f32(struct ggml_tensor * tensor, float value);"""
    def ggml_get_i32_1d(self, tensor: struct_ggml_tensor_p, i: int, /) -> int:
        """ggml-cpu.h: int32_t ggml_get_i32_1d(const struct ggml_tensor * tensor, int i);"""
    def ggml_set_i32_1d(self, tensor: struct_ggml_tensor_p, i: int, value: int, /) -> None:
        """ggml-cpu.h: void ggml_set_i32_1d(const struct ggml_tensor * tensor, int i, int32_t value);"""
    def ggml_get_i32_nd(self, tensor: struct_ggml_tensor_p, i0: int, i1: int, i2: int, i3: int, /) -> int:
        """ggml-cpu.h: int32_t ggml_get_i32_nd(const struct ggml_tensor * tensor, int i0, int i1, int i2, int i3);"""
    def ggml_set_i32_nd(self, tensor: struct_ggml_tensor_p, i0: int, i1: int, i2: int, i3: int, value: int, /) -> None:
        """ggml-cpu.h: void ggml_set_i32_nd(const struct ggml_tensor * tensor, int i0, int i1, int i2, int i3, int32_t value);"""
    def ggml_get_f32_1d(self, tensor: struct_ggml_tensor_p, i: int, /) -> float:
        """ggml-cpu.h: float ggml_get_f32_1d(const struct ggml_tensor * tensor, int i);"""
    def ggml_set_f32_1d(self, tensor: struct_ggml_tensor_p, i: int, value: float, /) -> None:
        """ggml-cpu.h: void ggml_set_f32_1d(const struct ggml_tensor * tensor, int i, float value);"""
    def ggml_get_f32_nd(self, tensor: struct_ggml_tensor_p, i0: int, i1: int, i2: int, i3: int, /) -> float:
        """ggml-cpu.h: float ggml_get_f32_nd(const struct ggml_tensor * tensor, int i0, int i1, int i2, int i3);"""
    def ggml_set_f32_nd(self, tensor: struct_ggml_tensor_p, i0: int, i1: int, i2: int, i3: int, value: float, /) -> None:
        """ggml-cpu.h: void ggml_set_f32_nd(const struct ggml_tensor * tensor, int i0, int i1, int i2, int i3, float value);"""
    def ggml_threadpool_new(self, params: struct_ggml_threadpool_params_p, /) -> struct_ggml_threadpool_p:
        """ggml-cpu.h: struct ggml_threadpool * ggml_threadpool_new(struct ggml_threadpool_params * params);"""
    def ggml_threadpool_free(self, threadpool: struct_ggml_threadpool_p, /) -> None:
        """ggml-cpu.h: void ggml_threadpool_free(struct ggml_threadpool * threadpool);"""
    def ggml_threadpool_get_n_threads(self, threadpool: struct_ggml_threadpool_p, /) -> int:
        """ggml-cpu.h: int ggml_threadpool_get_n_threads(struct ggml_threadpool * threadpool);"""
    def ggml_threadpool_pause(self, threadpool: struct_ggml_threadpool_p, /) -> None:
        """ggml-cpu.h: void ggml_threadpool_pause(struct ggml_threadpool * threadpool);"""
    def ggml_threadpool_resume(self, threadpool: struct_ggml_threadpool_p, /) -> None:
        """ggml-cpu.h: void ggml_threadpool_resume(struct ggml_threadpool * threadpool);"""
    def ggml_graph_plan(self, cgraph: struct_ggml_cgraph_p, n_threads: int, threadpool: struct_ggml_threadpool_p, /) -> struct_ggml_cplan:
        """ggml-cpu.h: struct ggml_cplan ggml_graph_plan(const struct ggml_cgraph * cgraph, int n_threads, struct ggml_threadpool * threadpool);"""
    def ggml_graph_compute(self, cgraph: struct_ggml_cgraph_p, cplan: struct_ggml_cplan_p, /) -> int:
        """ggml-cpu.h: enum ggml_status ggml_graph_compute(struct ggml_cgraph * cgraph, struct ggml_cplan * cplan);"""
    def ggml_graph_compute_with_ctx(self, ctx: struct_ggml_context_p, cgraph: struct_ggml_cgraph_p, n_threads: int, /) -> int:
        """ggml-cpu.h: enum ggml_status ggml_graph_compute_with_ctx(struct ggml_context * ctx, struct ggml_cgraph * cgraph, int n_threads);"""
    def ggml_cpu_has_sse3(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_sse3(void);"""
    def ggml_cpu_has_ssse3(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_ssse3(void);"""
    def ggml_cpu_has_avx(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx(void);"""
    def ggml_cpu_has_avx_vnni(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx_vnni(void);"""
    def ggml_cpu_has_avx2(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx2(void);"""
    def ggml_cpu_has_bmi2(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_bmi2(void);"""
    def ggml_cpu_has_f16c(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_f16c(void);"""
    def ggml_cpu_has_fma(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_fma(void);"""
    def ggml_cpu_has_avx512(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx512(void);"""
    def ggml_cpu_has_avx512_vbmi(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx512_vbmi(void);"""
    def ggml_cpu_has_avx512_vnni(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx512_vnni(void);"""
    def ggml_cpu_has_avx512_bf16(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_avx512_bf16(void);"""
    def ggml_cpu_has_amx_int8(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_amx_int8(void);"""
    def ggml_cpu_has_neon(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_neon(void);"""
    def ggml_cpu_has_arm_fma(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_arm_fma(void);"""
    def ggml_cpu_has_fp16_va(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_fp16_va(void);"""
    def ggml_cpu_has_dotprod(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_dotprod(void);"""
    def ggml_cpu_has_matmul_int8(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_matmul_int8(void);"""
    def ggml_cpu_has_sve(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_sve(void);"""
    def ggml_cpu_get_sve_cnt(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_get_sve_cnt(void);"""
    def ggml_cpu_has_sme(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_sme(void);"""
    def ggml_cpu_has_sme2(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_sme2(void);"""
    def ggml_cpu_has_riscv_v(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_riscv_v(void);"""
    def ggml_cpu_get_rvv_vlen(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_get_rvv_vlen(void);"""
    def ggml_cpu_has_vsx(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_vsx(void);"""
    def ggml_cpu_has_vxe(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_vxe(void);"""
    def ggml_cpu_has_wasm_simd(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_wasm_simd(void);"""
    def ggml_cpu_has_llamafile(self, /) -> int:
        """ggml-cpu.h: int ggml_cpu_has_llamafile(void);"""
    def ggml_get_type_traits_cpu(self, type: int, /) -> struct_ggml_type_traits_cpu_p:
        """ggml-cpu.h: const struct ggml_type_traits_cpu * ggml_get_type_traits_cpu(enum ggml_type type);"""
    def ggml_cpu_init(self, /) -> None:
        """ggml-cpu.h: void ggml_cpu_init(void);"""
    def ggml_backend_cpu_init(self, /) -> struct_ggml_backend_p:
        """ggml-cpu.h: ggml_backend_t ggml_backend_cpu_init(void);"""
    def ggml_backend_is_cpu(self, backend: struct_ggml_backend_p, /) -> bool:
        """ggml-cpu.h: bool ggml_backend_is_cpu(ggml_backend_t backend);"""
    def ggml_backend_cpu_set_n_threads(self, backend_cpu: struct_ggml_backend_p, n_threads: int, /) -> None:
        """ggml-cpu.h: void ggml_backend_cpu_set_n_threads(ggml_backend_t backend_cpu, int n_threads);"""
    def ggml_backend_cpu_set_threadpool(self, backend_cpu: struct_ggml_backend_p, threadpool: struct_ggml_threadpool_p, /) -> None:
        """ggml-cpu.h: void ggml_backend_cpu_set_threadpool(ggml_backend_t backend_cpu, ggml_threadpool_t threadpool);"""
    def ggml_backend_cpu_set_abort_callback(self, backend_cpu: struct_ggml_backend_p, abort_callback: CData, abort_callback_data: CData, /) -> None:
        """ggml-cpu.h: void ggml_backend_cpu_set_abort_callback(ggml_backend_t backend_cpu, ggml_abort_callback abort_callback, void * abort_callback_data);"""
    def ggml_backend_cpu_set_use_ref(self, backend_cpu: struct_ggml_backend_p, use_ref: bool, /) -> None:
        """ggml-cpu.h: void ggml_backend_cpu_set_use_ref(ggml_backend_t backend_cpu, bool use_ref);"""
    def ggml_backend_cpu_reg(self, /) -> struct_ggml_backend_reg_p:
        """ggml-cpu.h: ggml_backend_reg_t ggml_backend_cpu_reg(void);"""
    def ggml_cpu_fp32_to_fp32(self, arg0: Pointer[float] | Sequence[float], arg1: Pointer[float] | Sequence[float], arg2: int, /) -> None:
        """ggml-cpu.h: void ggml_cpu_fp32_to_fp32(const float *, float *, int64_t);"""
    def ggml_cpu_fp32_to_i32(self, arg0: Pointer[float] | Sequence[float], arg1: Pointer[int] | Sequence[int], arg2: int, /) -> None:
        """ggml-cpu.h: void ggml_cpu_fp32_to_i32(const float *, int32_t *, int64_t);"""
    def ggml_cpu_fp32_to_fp16(self, arg0: Pointer[float] | Sequence[float], arg1: Pointer[int] | Sequence[int], arg2: int, /) -> None:
        """ggml-cpu.h: void ggml_cpu_fp32_to_fp16(const float *, ggml_fp16_t *, int64_t);"""
    def ggml_cpu_fp16_to_fp32(self, arg0: Pointer[int] | Sequence[int], arg1: Pointer[float] | Sequence[float], arg2: int, /) -> None:
        """ggml-cpu.h: void ggml_cpu_fp16_to_fp32(const ggml_fp16_t *, float *, int64_t);"""
    def ggml_cpu_fp32_to_bf16(self, arg0: Pointer[float] | Sequence[float], arg1: struct_ggml_bf16_t_p, arg2: int, /) -> None:
        """ggml-cpu.h: void ggml_cpu_fp32_to_bf16(const float *, ggml_bf16_t *, int64_t);"""
    def ggml_cpu_bf16_to_fp32(self, arg0: struct_ggml_bf16_t_p, arg1: Pointer[float] | Sequence[float], arg2: int, /) -> None:
        """ggml-cpu.h: void ggml_cpu_bf16_to_fp32(const ggml_bf16_t *, float *, int64_t);"""
    def ggml_opt_dataset_init(self, type_data: int, type_label: int, ne_datapoint: int, ne_label: int, ndata: int, ndata_shard: int, /) -> struct_ggml_opt_dataset_p:
        """ggml-opt.h: ggml_opt_dataset_t ggml_opt_dataset_init(enum ggml_type type_data, enum ggml_type type_label, int64_t ne_datapoint, int64_t ne_label, int64_t ndata, int64_t ndata_shard);"""
    def ggml_opt_dataset_free(self, dataset: struct_ggml_opt_dataset_p, /) -> None:
        """ggml-opt.h: void ggml_opt_dataset_free(ggml_opt_dataset_t dataset);"""
    def ggml_opt_dataset_ndata(self, dataset: struct_ggml_opt_dataset_p, /) -> int:
        """ggml-opt.h: int64_t ggml_opt_dataset_ndata(ggml_opt_dataset_t dataset);"""
    def ggml_opt_dataset_data(self, dataset: struct_ggml_opt_dataset_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_dataset_data(ggml_opt_dataset_t dataset);"""
    def ggml_opt_dataset_labels(self, dataset: struct_ggml_opt_dataset_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_dataset_labels(ggml_opt_dataset_t dataset);"""
    def ggml_opt_dataset_shuffle(self, opt_ctx: struct_ggml_opt_context_p, dataset: struct_ggml_opt_dataset_p, idata: int, /) -> None:
        """ggml-opt.h: void ggml_opt_dataset_shuffle(ggml_opt_context_t opt_ctx, ggml_opt_dataset_t dataset, int64_t idata);"""
    def ggml_opt_dataset_get_batch(self, dataset: struct_ggml_opt_dataset_p, data_batch: struct_ggml_tensor_p, labels_batch: struct_ggml_tensor_p, ibatch: int, /) -> None:
        """ggml-opt.h: void ggml_opt_dataset_get_batch(ggml_opt_dataset_t dataset, struct ggml_tensor * data_batch, struct ggml_tensor * labels_batch, int64_t ibatch);"""
    def ggml_opt_dataset_get_batch_host(self, dataset: struct_ggml_opt_dataset_p, data_batch: CData, nb_data_batch: int, labels_batch: CData, ibatch: int, /) -> None:
        """ggml-opt.h: void ggml_opt_dataset_get_batch_host(ggml_opt_dataset_t dataset, void * data_batch, size_t nb_data_batch, void * labels_batch, int64_t ibatch);"""
    def ggml_opt_get_default_optimizer_params(self, userdata: CData, /) -> struct_ggml_opt_optimizer_params:
        """ggml-opt.h: struct ggml_opt_optimizer_params ggml_opt_get_default_optimizer_params(void * userdata);"""
    def ggml_opt_get_constant_optimizer_params(self, userdata: CData, /) -> struct_ggml_opt_optimizer_params:
        """ggml-opt.h: struct ggml_opt_optimizer_params ggml_opt_get_constant_optimizer_params(void * userdata);"""
    def ggml_opt_default_params(self, backend_sched: struct_ggml_backend_sched_p, loss_type: int, /) -> struct_ggml_opt_params:
        """ggml-opt.h: struct ggml_opt_params ggml_opt_default_params(ggml_backend_sched_t backend_sched, enum ggml_opt_loss_type loss_type);"""
    def ggml_opt_init(self, params: struct_ggml_opt_params, /) -> struct_ggml_opt_context_p:
        """ggml-opt.h: ggml_opt_context_t ggml_opt_init(struct ggml_opt_params params);"""
    def ggml_opt_free(self, opt_ctx: struct_ggml_opt_context_p, /) -> None:
        """ggml-opt.h: void ggml_opt_free(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_reset(self, opt_ctx: struct_ggml_opt_context_p, optimizer: bool, /) -> None:
        """ggml-opt.h: void ggml_opt_reset(ggml_opt_context_t opt_ctx, bool optimizer);"""
    def ggml_opt_static_graphs(self, opt_ctx: struct_ggml_opt_context_p, /) -> bool:
        """ggml-opt.h: bool ggml_opt_static_graphs(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_inputs(self, opt_ctx: struct_ggml_opt_context_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_inputs(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_outputs(self, opt_ctx: struct_ggml_opt_context_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_outputs(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_labels(self, opt_ctx: struct_ggml_opt_context_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_labels(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_loss(self, opt_ctx: struct_ggml_opt_context_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_loss(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_pred(self, opt_ctx: struct_ggml_opt_context_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_pred(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_ncorrect(self, opt_ctx: struct_ggml_opt_context_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_ncorrect(ggml_opt_context_t opt_ctx);"""
    def ggml_opt_grad_acc(self, opt_ctx: struct_ggml_opt_context_p, node: struct_ggml_tensor_p, /) -> struct_ggml_tensor_p:
        """ggml-opt.h: struct ggml_tensor * ggml_opt_grad_acc(ggml_opt_context_t opt_ctx, struct ggml_tensor * node);"""
    def ggml_opt_context_optimizer_type(self, arg0: struct_ggml_opt_context_p, /) -> int:
        """ggml-opt.h: enum ggml_opt_optimizer_type ggml_opt_context_optimizer_type(ggml_opt_context_t);"""
    def ggml_opt_optimizer_name(self, arg0: int, /) -> Pointer[bytes]:
        """ggml-opt.h: const char * ggml_opt_optimizer_name(enum ggml_opt_optimizer_type);"""
    def ggml_opt_result_init(self, /) -> struct_ggml_opt_result_p:
        """ggml-opt.h: ggml_opt_result_t ggml_opt_result_init(void);"""
    def ggml_opt_result_free(self, result: struct_ggml_opt_result_p, /) -> None:
        """ggml-opt.h: void ggml_opt_result_free(ggml_opt_result_t result);"""
    def ggml_opt_result_reset(self, result: struct_ggml_opt_result_p, /) -> None:
        """ggml-opt.h: void ggml_opt_result_reset(ggml_opt_result_t result);"""
    def ggml_opt_result_ndata(self, result: struct_ggml_opt_result_p, ndata: Pointer[int] | Sequence[int], /) -> None:
        """ggml-opt.h: void ggml_opt_result_ndata(ggml_opt_result_t result, int64_t * ndata);"""
    def ggml_opt_result_loss(self, result: struct_ggml_opt_result_p, loss: Pointer[float] | Sequence[float], unc: Pointer[float] | Sequence[float], /) -> None:
        """ggml-opt.h: void ggml_opt_result_loss(ggml_opt_result_t result, double * loss, double * unc);"""
    def ggml_opt_result_pred(self, result: struct_ggml_opt_result_p, pred: Pointer[int] | Sequence[int], /) -> None:
        """ggml-opt.h: void ggml_opt_result_pred(ggml_opt_result_t result, int32_t * pred);"""
    def ggml_opt_result_accuracy(self, result: struct_ggml_opt_result_p, accuracy: Pointer[float] | Sequence[float], unc: Pointer[float] | Sequence[float], /) -> None:
        """ggml-opt.h: void ggml_opt_result_accuracy(ggml_opt_result_t result, double * accuracy, double * unc);"""
    def ggml_opt_prepare_alloc(self, opt_ctx: struct_ggml_opt_context_p, ctx_compute: struct_ggml_context_p, gf: struct_ggml_cgraph_p, inputs: struct_ggml_tensor_p, outputs: struct_ggml_tensor_p, /) -> None:
        """ggml-opt.h: void ggml_opt_prepare_alloc(ggml_opt_context_t opt_ctx, struct ggml_context * ctx_compute, struct ggml_cgraph * gf, struct ggml_tensor * inputs, struct ggml_tensor * outputs);"""
    def ggml_opt_alloc(self, opt_ctx: struct_ggml_opt_context_p, backward: bool, /) -> None:
        """ggml-opt.h: void ggml_opt_alloc(ggml_opt_context_t opt_ctx, bool backward);"""
    def ggml_opt_eval(self, opt_ctx: struct_ggml_opt_context_p, result: struct_ggml_opt_result_p, /) -> None:
        """ggml-opt.h: void ggml_opt_eval(ggml_opt_context_t opt_ctx, ggml_opt_result_t result);"""
    def ggml_opt_epoch(self, opt_ctx: struct_ggml_opt_context_p, dataset: struct_ggml_opt_dataset_p, result_train: struct_ggml_opt_result_p, result_eval: struct_ggml_opt_result_p, idata_split: int, callback_train: CData, callback_eval: CData, /) -> None:
        """ggml-opt.h: void ggml_opt_epoch(ggml_opt_context_t opt_ctx, ggml_opt_dataset_t dataset, ggml_opt_result_t result_train, ggml_opt_result_t result_eval, int64_t idata_split, ggml_opt_epoch_callback callback_train, ggml_opt_epoch_callback callback_eval);"""
    def ggml_opt_epoch_callback_progress_bar(self, train: bool, opt_ctx: struct_ggml_opt_context_p, dataset: struct_ggml_opt_dataset_p, result: struct_ggml_opt_result_p, ibatch: int, ibatch_max: int, t_start_us: int, /) -> None:
        """ggml-opt.h: void ggml_opt_epoch_callback_progress_bar(bool train, ggml_opt_context_t opt_ctx, ggml_opt_dataset_t dataset, ggml_opt_result_t result, int64_t ibatch, int64_t ibatch_max, int64_t t_start_us);"""
    def ggml_opt_fit(self, backend_sched: struct_ggml_backend_sched_p, ctx_compute: struct_ggml_context_p, inputs: struct_ggml_tensor_p, outputs: struct_ggml_tensor_p, dataset: struct_ggml_opt_dataset_p, loss_type: int, optimizer: int, get_opt_pars: CData, nepoch: int, nbatch_logical: int, val_split: float, silent: bool, /) -> None:
        """ggml-opt.h: void ggml_opt_fit(ggml_backend_sched_t backend_sched, struct ggml_context * ctx_compute, struct ggml_tensor * inputs, struct ggml_tensor * outputs, ggml_opt_dataset_t dataset, enum ggml_opt_loss_type loss_type, enum ggml_opt_optimizer_type optimizer, ggml_opt_get_optimizer_params get_opt_pars, int64_t nepoch, int64_t nbatch_logical, float val_split, bool silent);"""
    def gguf_init_empty(self, /) -> struct_gguf_context_p:
        """gguf.h: struct gguf_context * gguf_init_empty(void);"""
    def gguf_init_from_file_ptr(self, file: Pointer[Any] | Sequence[Any], params: struct_gguf_init_params, /) -> struct_gguf_context_p:
        """gguf.h: struct gguf_context * gguf_init_from_file_ptr(FILE * file, struct gguf_init_params params);"""
    def gguf_init_from_file(self, fname: Pointer[bytes] | bytes, params: struct_gguf_init_params, /) -> struct_gguf_context_p:
        """gguf.h: struct gguf_context * gguf_init_from_file(const char * fname, struct gguf_init_params params);"""
    def gguf_init_from_buffer(self, data: CData | bytes, size: int, params: struct_gguf_init_params, /) -> struct_gguf_context_p:
        """gguf.h: struct gguf_context * gguf_init_from_buffer(const void * data, size_t size, struct gguf_init_params params);"""
    def gguf_init_from_callback(self, callback: CData, userdata: CData, max_chunk_read: int, max_expected_size: int, params: struct_gguf_init_params, /) -> struct_gguf_context_p:
        """gguf.h: struct gguf_context * gguf_init_from_callback(gguf_reader_callback_t callback, void * userdata, size_t max_chunk_read, uint64_t max_expected_size, struct gguf_init_params params);"""
    def gguf_free(self, ctx: struct_gguf_context_p, /) -> None:
        """gguf.h: void gguf_free(struct gguf_context * ctx);"""
    def gguf_type_name(self, type: int, /) -> Pointer[bytes]:
        """gguf.h: const char * gguf_type_name(enum gguf_type type);"""
    def gguf_get_version(self, ctx: struct_gguf_context_p, /) -> int:
        """gguf.h: uint32_t gguf_get_version(const struct gguf_context * ctx);"""
    def gguf_get_alignment(self, ctx: struct_gguf_context_p, /) -> int:
        """gguf.h: size_t gguf_get_alignment(const struct gguf_context * ctx);"""
    def gguf_get_data_offset(self, ctx: struct_gguf_context_p, /) -> int:
        """gguf.h: size_t gguf_get_data_offset(const struct gguf_context * ctx);"""
    def gguf_get_n_kv(self, ctx: struct_gguf_context_p, /) -> int:
        """gguf.h: int64_t gguf_get_n_kv(const struct gguf_context * ctx);"""
    def gguf_find_key(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, /) -> int:
        """gguf.h: int64_t gguf_find_key(const struct gguf_context * ctx, const char * key);"""
    def gguf_get_key(self, ctx: struct_gguf_context_p, key_id: int, /) -> Pointer[bytes]:
        """gguf.h: const char * gguf_get_key(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_kv_type(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: enum gguf_type gguf_get_kv_type(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_arr_type(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: enum gguf_type gguf_get_arr_type(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_u8(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: uint8_t gguf_get_val_u8(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_i8(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: int8_t gguf_get_val_i8(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_u16(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: uint16_t gguf_get_val_u16(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_i16(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: int16_t gguf_get_val_i16(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_u32(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: uint32_t gguf_get_val_u32(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_i32(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: int32_t gguf_get_val_i32(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_f32(self, ctx: struct_gguf_context_p, key_id: int, /) -> float:
        """gguf.h: float gguf_get_val_f32(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_u64(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: uint64_t gguf_get_val_u64(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_i64(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: int64_t gguf_get_val_i64(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_f64(self, ctx: struct_gguf_context_p, key_id: int, /) -> float:
        """gguf.h: double gguf_get_val_f64(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_bool(self, ctx: struct_gguf_context_p, key_id: int, /) -> bool:
        """gguf.h: bool gguf_get_val_bool(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_str(self, ctx: struct_gguf_context_p, key_id: int, /) -> Pointer[bytes]:
        """gguf.h: const char * gguf_get_val_str(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_val_data(self, ctx: struct_gguf_context_p, key_id: int, /) -> CData:
        """gguf.h: const void * gguf_get_val_data(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_arr_n(self, ctx: struct_gguf_context_p, key_id: int, /) -> int:
        """gguf.h: size_t gguf_get_arr_n(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_arr_data(self, ctx: struct_gguf_context_p, key_id: int, /) -> CData:
        """gguf.h: const void * gguf_get_arr_data(const struct gguf_context * ctx, int64_t key_id);"""
    def gguf_get_arr_str(self, ctx: struct_gguf_context_p, key_id: int, i: int, /) -> Pointer[bytes]:
        """gguf.h: const char * gguf_get_arr_str(const struct gguf_context * ctx, int64_t key_id, size_t i);"""
    def gguf_get_n_tensors(self, ctx: struct_gguf_context_p, /) -> int:
        """gguf.h: int64_t gguf_get_n_tensors(const struct gguf_context * ctx);"""
    def gguf_find_tensor(self, ctx: struct_gguf_context_p, name: Pointer[bytes] | bytes, /) -> int:
        """gguf.h: int64_t gguf_find_tensor(const struct gguf_context * ctx, const char * name);"""
    def gguf_get_tensor_offset(self, ctx: struct_gguf_context_p, tensor_id: int, /) -> int:
        """gguf.h: size_t gguf_get_tensor_offset(const struct gguf_context * ctx, int64_t tensor_id);"""
    def gguf_get_tensor_name(self, ctx: struct_gguf_context_p, tensor_id: int, /) -> Pointer[bytes]:
        """gguf.h: const char * gguf_get_tensor_name(const struct gguf_context * ctx, int64_t tensor_id);"""
    def gguf_get_tensor_ne(self, ctx: struct_gguf_context_p, tensor_id: int, /) -> Pointer[int]:
        """gguf.h: const int64_t * gguf_get_tensor_ne(const struct gguf_context * ctx, int64_t tensor_id);"""
    def gguf_get_tensor_type(self, ctx: struct_gguf_context_p, tensor_id: int, /) -> int:
        """gguf.h: enum ggml_type gguf_get_tensor_type(const struct gguf_context * ctx, int64_t tensor_id);"""
    def gguf_get_tensor_size(self, ctx: struct_gguf_context_p, tensor_id: int, /) -> int:
        """gguf.h: size_t gguf_get_tensor_size(const struct gguf_context * ctx, int64_t tensor_id);"""
    def gguf_remove_key(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, /) -> int:
        """gguf.h: int64_t gguf_remove_key(struct gguf_context * ctx, const char * key);"""
    def gguf_set_val_u8(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_u8(struct gguf_context * ctx, const char * key, uint8_t val);"""
    def gguf_set_val_i8(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_i8(struct gguf_context * ctx, const char * key, int8_t val);"""
    def gguf_set_val_u16(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_u16(struct gguf_context * ctx, const char * key, uint16_t val);"""
    def gguf_set_val_i16(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_i16(struct gguf_context * ctx, const char * key, int16_t val);"""
    def gguf_set_val_u32(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_u32(struct gguf_context * ctx, const char * key, uint32_t val);"""
    def gguf_set_val_i32(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_i32(struct gguf_context * ctx, const char * key, int32_t val);"""
    def gguf_set_val_f32(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: float, /) -> None:
        """gguf.h: void gguf_set_val_f32(struct gguf_context * ctx, const char * key, float val);"""
    def gguf_set_val_u64(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_u64(struct gguf_context * ctx, const char * key, uint64_t val);"""
    def gguf_set_val_i64(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: int, /) -> None:
        """gguf.h: void gguf_set_val_i64(struct gguf_context * ctx, const char * key, int64_t val);"""
    def gguf_set_val_f64(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: float, /) -> None:
        """gguf.h: void gguf_set_val_f64(struct gguf_context * ctx, const char * key, double val);"""
    def gguf_set_val_bool(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: bool, /) -> None:
        """gguf.h: void gguf_set_val_bool(struct gguf_context * ctx, const char * key, bool val);"""
    def gguf_set_val_str(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, val: Pointer[bytes] | bytes, /) -> None:
        """gguf.h: void gguf_set_val_str(struct gguf_context * ctx, const char * key, const char * val);"""
    def gguf_set_arr_data(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, type: int, data: CData | bytes, n: int, /) -> None:
        """gguf.h: void gguf_set_arr_data(struct gguf_context * ctx, const char * key, enum gguf_type type, const void * data, size_t n);"""
    def gguf_set_arr_str(self, ctx: struct_gguf_context_p, key: Pointer[bytes] | bytes, data: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], n: int, /) -> None:
        """gguf.h: void gguf_set_arr_str(struct gguf_context * ctx, const char * key, const char * * data, size_t n);"""
    def gguf_set_kv(self, ctx: struct_gguf_context_p, src: struct_gguf_context_p, /) -> None:
        """gguf.h: void gguf_set_kv(struct gguf_context * ctx, const struct gguf_context * src);"""
    def gguf_add_tensor(self, ctx: struct_gguf_context_p, tensor: struct_ggml_tensor_p, /) -> None:
        """gguf.h: void gguf_add_tensor(struct gguf_context * ctx, const struct ggml_tensor * tensor);"""
    def gguf_set_tensor_type(self, ctx: struct_gguf_context_p, name: Pointer[bytes] | bytes, type: int, /) -> None:
        """gguf.h: void gguf_set_tensor_type(struct gguf_context * ctx, const char * name, enum ggml_type type);"""
    def gguf_set_tensor_data(self, ctx: struct_gguf_context_p, name: Pointer[bytes] | bytes, data: CData | bytes, /) -> None:
        """gguf.h: void gguf_set_tensor_data(struct gguf_context * ctx, const char * name, const void * data);"""
    def gguf_write_to_file_ptr(self, ctx: struct_gguf_context_p, file: Pointer[Any] | Sequence[Any], only_meta: bool, /) -> bool:
        """gguf.h: bool gguf_write_to_file_ptr(const struct gguf_context * ctx, FILE * file, bool only_meta);"""
    def gguf_write_to_file(self, ctx: struct_gguf_context_p, fname: Pointer[bytes] | bytes, only_meta: bool, /) -> bool:
        """gguf.h: bool gguf_write_to_file(const struct gguf_context * ctx, const char * fname, bool only_meta);"""
    def gguf_get_meta_size(self, ctx: struct_gguf_context_p, /) -> int:
        """gguf.h: size_t gguf_get_meta_size(const struct gguf_context * ctx);"""
    def gguf_get_meta_data(self, ctx: struct_gguf_context_p, data: CData, /) -> None:
        """gguf.h: void gguf_get_meta_data(const struct gguf_context * ctx, void * data);"""
    def llama_ftype_name(self, ftype: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_ftype_name(enum llama_ftype ftype);"""
    def llama_flash_attn_type_name(self, flash_attn_type: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_flash_attn_type_name(enum llama_flash_attn_type flash_attn_type);"""
    def llama_load_mode_name(self, load_mode: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_load_mode_name(enum llama_load_mode load_mode);"""
    def llama_load_mode_from_str(self, str: Pointer[bytes] | bytes, /) -> int:
        """llama.h: enum llama_load_mode llama_load_mode_from_str(const char * str);"""
    def llama_version(self, /) -> Pointer[bytes]:
        """llama.h: const char * llama_version(void);"""
    def llama_model_default_params(self, /) -> struct_llama_model_params:
        """llama.h: struct llama_model_params llama_model_default_params(void);"""
    def llama_context_default_params(self, /) -> struct_llama_context_params:
        """llama.h: struct llama_context_params llama_context_default_params(void);"""
    def llama_sampler_chain_default_params(self, /) -> struct_llama_sampler_chain_params:
        """llama.h: struct llama_sampler_chain_params llama_sampler_chain_default_params(void);"""
    def llama_model_quantize_default_params(self, /) -> struct_llama_model_quantize_params:
        """llama.h: struct llama_model_quantize_params llama_model_quantize_default_params(void);"""
    def llama_backend_init(self, /) -> None:
        """llama.h: void llama_backend_init(void);"""
    def llama_backend_free(self, /) -> None:
        """llama.h: void llama_backend_free(void);"""
    def llama_numa_init(self, numa: int, /) -> None:
        """llama.h: void llama_numa_init(enum ggml_numa_strategy numa);"""
    def llama_attach_threadpool(self, ctx: struct_llama_context_p, threadpool: struct_ggml_threadpool_p, threadpool_batch: struct_ggml_threadpool_p, /) -> None:
        """llama.h: void llama_attach_threadpool(struct llama_context * ctx, ggml_threadpool_t threadpool, ggml_threadpool_t threadpool_batch);"""
    def llama_detach_threadpool(self, ctx: struct_llama_context_p, /) -> None:
        """llama.h: void llama_detach_threadpool(struct llama_context * ctx);"""
    def llama_model_init_from_user(self, metadata: struct_gguf_context_p, set_tensor_data: CData, set_tensor_data_ud: CData, params: struct_llama_model_params, /) -> struct_llama_model_p:
        """llama.h: struct llama_model * llama_model_init_from_user(struct gguf_context * metadata, llama_model_set_tensor_data_t set_tensor_data, void * set_tensor_data_ud, struct llama_model_params params);"""
    def llama_model_load_from_file(self, path_model: Pointer[bytes] | bytes, params: struct_llama_model_params, /) -> struct_llama_model_p:
        """llama.h: struct llama_model * llama_model_load_from_file(const char * path_model, struct llama_model_params params);"""
    def llama_model_load_from_file_ptr(self, file: Pointer[Any] | Sequence[Any], params: struct_llama_model_params, /) -> struct_llama_model_p:
        """llama.h: struct llama_model * llama_model_load_from_file_ptr(FILE * file, struct llama_model_params params);"""
    def llama_model_load_from_splits(self, paths: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], n_paths: int, params: struct_llama_model_params, /) -> struct_llama_model_p:
        """llama.h: struct llama_model * llama_model_load_from_splits(const char * * paths, size_t n_paths, struct llama_model_params params);"""
    def llama_model_save_to_file(self, model: struct_llama_model_p, path_model: Pointer[bytes] | bytes, /) -> None:
        """llama.h: void llama_model_save_to_file(const struct llama_model * model, const char * path_model);"""
    def llama_model_free(self, model: struct_llama_model_p, /) -> None:
        """llama.h: void llama_model_free(struct llama_model * model);"""
    def llama_init_from_model(self, model: struct_llama_model_p, params: struct_llama_context_params, /) -> struct_llama_context_p:
        """llama.h: struct llama_context * llama_init_from_model(struct llama_model * model, struct llama_context_params params);"""
    def llama_free(self, ctx: struct_llama_context_p, /) -> None:
        """llama.h: void llama_free(struct llama_context * ctx);"""
    def llama_time_us(self, /) -> int:
        """llama.h: int64_t llama_time_us(void);"""
    def llama_max_devices(self, /) -> int:
        """llama.h: size_t llama_max_devices(void);"""
    def llama_max_parallel_sequences(self, /) -> int:
        """llama.h: size_t llama_max_parallel_sequences(void);"""
    def llama_max_tensor_buft_overrides(self, /) -> int:
        """llama.h: size_t llama_max_tensor_buft_overrides(void);"""
    def llama_supports_mmap(self, /) -> bool:
        """llama.h: bool llama_supports_mmap(void);"""
    def llama_supports_mlock(self, /) -> bool:
        """llama.h: bool llama_supports_mlock(void);"""
    def llama_supports_gpu_offload(self, /) -> bool:
        """llama.h: bool llama_supports_gpu_offload(void);"""
    def llama_supports_rpc(self, /) -> bool:
        """llama.h: bool llama_supports_rpc(void);"""
    def llama_n_ctx(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: uint32_t llama_n_ctx(const struct llama_context * ctx);"""
    def llama_n_ctx_seq(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: uint32_t llama_n_ctx_seq(const struct llama_context * ctx);"""
    def llama_n_batch(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: uint32_t llama_n_batch(const struct llama_context * ctx);"""
    def llama_n_ubatch(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: uint32_t llama_n_ubatch(const struct llama_context * ctx);"""
    def llama_n_seq_max(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: uint32_t llama_n_seq_max(const struct llama_context * ctx);"""
    def llama_n_rs_seq(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: uint32_t llama_n_rs_seq(const struct llama_context * ctx);"""
    def llama_get_model(self, ctx: struct_llama_context_p, /) -> struct_llama_model_p:
        """llama.h: const struct llama_model * llama_get_model(const struct llama_context * ctx);"""
    def llama_get_memory(self, ctx: struct_llama_context_p, /) -> struct_llama_memory_i_p:
        """llama.h: llama_memory_t llama_get_memory(const struct llama_context * ctx);"""
    def llama_pooling_type(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: enum llama_pooling_type llama_pooling_type(const struct llama_context * ctx);"""
    def llama_model_get_vocab(self, model: struct_llama_model_p, /) -> struct_llama_vocab_p:
        """llama.h: const struct llama_vocab * llama_model_get_vocab(const struct llama_model * model);"""
    def llama_model_rope_type(self, model: struct_llama_model_p, /) -> int:
        """llama.h: enum llama_rope_type llama_model_rope_type(const struct llama_model * model);"""
    def llama_model_n_ctx_train(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_ctx_train(const struct llama_model * model);"""
    def llama_model_n_embd(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_embd(const struct llama_model * model);"""
    def llama_model_n_embd_inp(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_embd_inp(const struct llama_model * model);"""
    def llama_model_n_embd_out(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_embd_out(const struct llama_model * model);"""
    def llama_model_n_layer(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_layer(const struct llama_model * model);"""
    def llama_model_n_layer_nextn(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_layer_nextn(const struct llama_model * model);"""
    def llama_model_n_head(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_head(const struct llama_model * model);"""
    def llama_model_n_head_kv(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_head_kv(const struct llama_model * model);"""
    def llama_model_n_swa(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_n_swa(const struct llama_model * model);"""
    def llama_model_rope_freq_scale_train(self, model: struct_llama_model_p, /) -> float:
        """llama.h: float llama_model_rope_freq_scale_train(const struct llama_model * model);"""
    def llama_model_n_cls_out(self, model: struct_llama_model_p, /) -> int:
        """llama.h: uint32_t llama_model_n_cls_out(const struct llama_model * model);"""
    def llama_model_cls_label(self, model: struct_llama_model_p, i: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_model_cls_label(const struct llama_model * model, uint32_t i);"""
    def llama_vocab_type(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: enum llama_vocab_type llama_vocab_type(const struct llama_vocab * vocab);"""
    def llama_vocab_n_tokens(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: int32_t llama_vocab_n_tokens(const struct llama_vocab * vocab);"""
    def llama_model_meta_val_str(self, model: struct_llama_model_p, key: Pointer[bytes] | bytes, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_model_meta_val_str(const struct llama_model * model, const char * key, char * buf, size_t buf_size);"""
    def llama_model_meta_count(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_meta_count(const struct llama_model * model);"""
    def llama_model_meta_key_str(self, key: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_model_meta_key_str(enum llama_model_meta_key key);"""
    def llama_model_meta_key_by_index(self, model: struct_llama_model_p, i: int, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_model_meta_key_by_index(const struct llama_model * model, int32_t i, char * buf, size_t buf_size);"""
    def llama_model_meta_val_str_by_index(self, model: struct_llama_model_p, i: int, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_model_meta_val_str_by_index(const struct llama_model * model, int32_t i, char * buf, size_t buf_size);"""
    def llama_model_meta_arr_n(self, model: struct_llama_model_p, key: Pointer[bytes] | bytes, /) -> int:
        """llama.h: int32_t llama_model_meta_arr_n(const struct llama_model * model, const char * key);"""
    def llama_model_meta_arr_str(self, model: struct_llama_model_p, key: Pointer[bytes] | bytes, i: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_model_meta_arr_str(const struct llama_model * model, const char * key, int32_t i);"""
    def llama_model_desc(self, model: struct_llama_model_p, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_model_desc(const struct llama_model * model, char * buf, size_t buf_size);"""
    def llama_model_ftype(self, model: struct_llama_model_p, /) -> int:
        """llama.h: enum llama_ftype llama_model_ftype(const struct llama_model * model);"""
    def llama_model_size(self, model: struct_llama_model_p, /) -> int:
        """llama.h: uint64_t llama_model_size(const struct llama_model * model);"""
    def llama_model_chat_template(self, model: struct_llama_model_p, name: Pointer[bytes] | bytes, /) -> Pointer[bytes]:
        """llama.h: const char * llama_model_chat_template(const struct llama_model * model, const char * name);"""
    def llama_model_n_params(self, model: struct_llama_model_p, /) -> int:
        """llama.h: uint64_t llama_model_n_params(const struct llama_model * model);"""
    def llama_model_has_encoder(self, model: struct_llama_model_p, /) -> bool:
        """llama.h: bool llama_model_has_encoder(const struct llama_model * model);"""
    def llama_model_has_decoder(self, model: struct_llama_model_p, /) -> bool:
        """llama.h: bool llama_model_has_decoder(const struct llama_model * model);"""
    def llama_model_decoder_start_token(self, model: struct_llama_model_p, /) -> int:
        """llama.h: llama_token llama_model_decoder_start_token(const struct llama_model * model);"""
    def llama_model_is_recurrent(self, model: struct_llama_model_p, /) -> bool:
        """llama.h: bool llama_model_is_recurrent(const struct llama_model * model);"""
    def llama_model_is_hybrid(self, model: struct_llama_model_p, /) -> bool:
        """llama.h: bool llama_model_is_hybrid(const struct llama_model * model);"""
    def llama_model_is_diffusion(self, model: struct_llama_model_p, /) -> bool:
        """llama.h: bool llama_model_is_diffusion(const struct llama_model * model);"""
    def llama_model_quantize(self, fname_inp: Pointer[bytes] | bytes, fname_out: Pointer[bytes] | bytes, params: struct_llama_model_quantize_params_p, /) -> int:
        """llama.h: uint32_t llama_model_quantize(const char * fname_inp, const char * fname_out, const llama_model_quantize_params * params);"""
    def llama_model_dflash_variant(self, model: struct_llama_model_p, /) -> int:
        """llama.h: enum llama_dflash_variant llama_model_dflash_variant(const struct llama_model * model);"""
    def llama_model_dflash_selector_top_k(self, model: struct_llama_model_p, /) -> int:
        """llama.h: int32_t llama_model_dflash_selector_top_k(const struct llama_model * model);"""
    def llama_model_target_layer_ids(self, model: struct_llama_model_p, /) -> Pointer[int]:
        """llama.h: const int32_t * llama_model_target_layer_ids(const struct llama_model * model);"""
    def llama_model_target_layer_ids_n(self, model: struct_llama_model_p, /) -> int:
        """llama.h: uint32_t llama_model_target_layer_ids_n(const struct llama_model * model);"""
    def llama_adapter_lora_init(self, model: struct_llama_model_p, path_lora: Pointer[bytes] | bytes, /) -> struct_llama_adapter_lora_p:
        """llama.h: struct llama_adapter_lora * llama_adapter_lora_init(struct llama_model * model, const char * path_lora);"""
    def llama_adapter_lora_init_from_file_ptr(self, model: struct_llama_model_p, file: Pointer[Any] | Sequence[Any], /) -> struct_llama_adapter_lora_p:
        """llama.h: struct llama_adapter_lora * llama_adapter_lora_init_from_file_ptr(struct llama_model * model, FILE * file);"""
    def llama_adapter_meta_val_str(self, adapter: struct_llama_adapter_lora_p, key: Pointer[bytes] | bytes, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_adapter_meta_val_str(const struct llama_adapter_lora * adapter, const char * key, char * buf, size_t buf_size);"""
    def llama_adapter_meta_count(self, adapter: struct_llama_adapter_lora_p, /) -> int:
        """llama.h: int32_t llama_adapter_meta_count(const struct llama_adapter_lora * adapter);"""
    def llama_adapter_meta_key_by_index(self, adapter: struct_llama_adapter_lora_p, i: int, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_adapter_meta_key_by_index(const struct llama_adapter_lora * adapter, int32_t i, char * buf, size_t buf_size);"""
    def llama_adapter_meta_val_str_by_index(self, adapter: struct_llama_adapter_lora_p, i: int, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """llama.h: int32_t llama_adapter_meta_val_str_by_index(const struct llama_adapter_lora * adapter, int32_t i, char * buf, size_t buf_size);"""
    def llama_adapter_lora_free(self, adapter: struct_llama_adapter_lora_p, /) -> None:
        """llama.h: void llama_adapter_lora_free(struct llama_adapter_lora * adapter);"""
    def llama_adapter_get_alora_n_invocation_tokens(self, adapter: struct_llama_adapter_lora_p, /) -> int:
        """llama.h: uint64_t llama_adapter_get_alora_n_invocation_tokens(const struct llama_adapter_lora * adapter);"""
    def llama_adapter_get_alora_invocation_tokens(self, adapter: struct_llama_adapter_lora_p, /) -> Pointer[int]:
        """llama.h: const llama_token * llama_adapter_get_alora_invocation_tokens(const struct llama_adapter_lora * adapter);"""
    def llama_set_adapters_lora(self, ctx: struct_llama_context_p, adapters: Pointer[struct_llama_adapter_lora_p] | Sequence[struct_llama_adapter_lora_p], n_adapters: int, scales: Pointer[float] | Sequence[float], /) -> int:
        """llama.h: int32_t llama_set_adapters_lora(struct llama_context * ctx, struct llama_adapter_lora * * adapters, size_t n_adapters, float * scales);"""
    def llama_set_adapter_cvec(self, ctx: struct_llama_context_p, data: Pointer[float] | Sequence[float], len: int, n_embd: int, il_start: int, il_end: int, /) -> int:
        """llama.h: int32_t llama_set_adapter_cvec(struct llama_context * ctx, const float * data, size_t len, int32_t n_embd, int32_t il_start, int32_t il_end);"""
    def llama_memory_clear(self, mem: struct_llama_memory_i_p, data: bool, /) -> None:
        """llama.h: void llama_memory_clear(llama_memory_t mem, bool data);"""
    def llama_memory_seq_rm(self, mem: struct_llama_memory_i_p, seq_id: int, p0: int, p1: int, /) -> bool:
        """llama.h: bool llama_memory_seq_rm(llama_memory_t mem, llama_seq_id seq_id, llama_pos p0, llama_pos p1);"""
    def llama_memory_seq_cp(self, mem: struct_llama_memory_i_p, seq_id_src: int, seq_id_dst: int, p0: int, p1: int, /) -> None:
        """llama.h: void llama_memory_seq_cp(llama_memory_t mem, llama_seq_id seq_id_src, llama_seq_id seq_id_dst, llama_pos p0, llama_pos p1);"""
    def llama_memory_seq_keep(self, mem: struct_llama_memory_i_p, seq_id: int, /) -> None:
        """llama.h: void llama_memory_seq_keep(llama_memory_t mem, llama_seq_id seq_id);"""
    def llama_memory_seq_add(self, mem: struct_llama_memory_i_p, seq_id: int, p0: int, p1: int, delta: int, /) -> None:
        """llama.h: void llama_memory_seq_add(llama_memory_t mem, llama_seq_id seq_id, llama_pos p0, llama_pos p1, llama_pos delta);"""
    def llama_memory_seq_div(self, mem: struct_llama_memory_i_p, seq_id: int, p0: int, p1: int, d: int, /) -> None:
        """llama.h: void llama_memory_seq_div(llama_memory_t mem, llama_seq_id seq_id, llama_pos p0, llama_pos p1, int d);"""
    def llama_memory_seq_pos_min(self, mem: struct_llama_memory_i_p, seq_id: int, /) -> int:
        """llama.h: llama_pos llama_memory_seq_pos_min(llama_memory_t mem, llama_seq_id seq_id);"""
    def llama_memory_seq_pos_max(self, mem: struct_llama_memory_i_p, seq_id: int, /) -> int:
        """llama.h: llama_pos llama_memory_seq_pos_max(llama_memory_t mem, llama_seq_id seq_id);"""
    def llama_memory_can_shift(self, mem: struct_llama_memory_i_p, /) -> bool:
        """llama.h: bool llama_memory_can_shift(llama_memory_t mem);"""
    def llama_state_get_size(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: size_t llama_state_get_size(struct llama_context * ctx);"""
    def llama_state_get_data(self, ctx: struct_llama_context_p, dst: Pointer[int] | Sequence[int], size: int, /) -> int:
        """llama.h: size_t llama_state_get_data(struct llama_context * ctx, uint8_t * dst, size_t size);"""
    def llama_state_set_data(self, ctx: struct_llama_context_p, src: Pointer[int] | Sequence[int], size: int, /) -> int:
        """llama.h: size_t llama_state_set_data(struct llama_context * ctx, const uint8_t * src, size_t size);"""
    def llama_state_load_file(self, ctx: struct_llama_context_p, path_session: Pointer[bytes] | bytes, tokens_out: Pointer[int] | Sequence[int], n_token_capacity: int, n_token_count_out: Pointer[int] | Sequence[int], /) -> bool:
        """llama.h: bool llama_state_load_file(struct llama_context * ctx, const char * path_session, llama_token * tokens_out, size_t n_token_capacity, size_t * n_token_count_out);"""
    def llama_state_save_file(self, ctx: struct_llama_context_p, path_session: Pointer[bytes] | bytes, tokens: Pointer[int] | Sequence[int], n_token_count: int, /) -> bool:
        """llama.h: bool llama_state_save_file(struct llama_context * ctx, const char * path_session, const llama_token * tokens, size_t n_token_count);"""
    def llama_state_seq_get_size(self, ctx: struct_llama_context_p, seq_id: int, /) -> int:
        """llama.h: size_t llama_state_seq_get_size(struct llama_context * ctx, llama_seq_id seq_id);"""
    def llama_state_seq_get_data(self, ctx: struct_llama_context_p, dst: Pointer[int] | Sequence[int], size: int, seq_id: int, /) -> int:
        """llama.h: size_t llama_state_seq_get_data(struct llama_context * ctx, uint8_t * dst, size_t size, llama_seq_id seq_id);"""
    def llama_state_seq_set_data(self, ctx: struct_llama_context_p, src: Pointer[int] | Sequence[int], size: int, dest_seq_id: int, /) -> int:
        """llama.h: size_t llama_state_seq_set_data(struct llama_context * ctx, const uint8_t * src, size_t size, llama_seq_id dest_seq_id);"""
    def llama_state_seq_save_file(self, ctx: struct_llama_context_p, filepath: Pointer[bytes] | bytes, seq_id: int, tokens: Pointer[int] | Sequence[int], n_token_count: int, /) -> int:
        """llama.h: size_t llama_state_seq_save_file(struct llama_context * ctx, const char * filepath, llama_seq_id seq_id, const llama_token * tokens, size_t n_token_count);"""
    def llama_state_seq_load_file(self, ctx: struct_llama_context_p, filepath: Pointer[bytes] | bytes, dest_seq_id: int, tokens_out: Pointer[int] | Sequence[int], n_token_capacity: int, n_token_count_out: Pointer[int] | Sequence[int], /) -> int:
        """llama.h: size_t llama_state_seq_load_file(struct llama_context * ctx, const char * filepath, llama_seq_id dest_seq_id, llama_token * tokens_out, size_t n_token_capacity, size_t * n_token_count_out);"""
    def llama_state_seq_get_size_ext(self, ctx: struct_llama_context_p, seq_id: int, flags: int, /) -> int:
        """llama.h: size_t llama_state_seq_get_size_ext(struct llama_context * ctx, llama_seq_id seq_id, llama_state_seq_flags flags);"""
    def llama_state_seq_get_data_ext(self, ctx: struct_llama_context_p, dst: Pointer[int] | Sequence[int], size: int, seq_id: int, flags: int, /) -> int:
        """llama.h: size_t llama_state_seq_get_data_ext(struct llama_context * ctx, uint8_t * dst, size_t size, llama_seq_id seq_id, llama_state_seq_flags flags);"""
    def llama_state_seq_set_data_ext(self, ctx: struct_llama_context_p, src: Pointer[int] | Sequence[int], size: int, dest_seq_id: int, flags: int, /) -> int:
        """llama.h: size_t llama_state_seq_set_data_ext(struct llama_context * ctx, const uint8_t * src, size_t size, llama_seq_id dest_seq_id, llama_state_seq_flags flags);"""
    @deprecated('use llama_batch_ext_init and llama_batch_ext_add_token instead')
    def llama_batch_get_one(self, tokens: Pointer[int] | Sequence[int], n_tokens: int, /) -> struct_llama_batch:
        """llama.h: struct llama_batch llama_batch_get_one(llama_token * tokens, int32_t n_tokens);"""
    @deprecated('use llama_batch_ext_init instead')
    def llama_batch_init(self, n_tokens: int, embd: int, n_seq_max: int, /) -> struct_llama_batch:
        """llama.h: struct llama_batch llama_batch_init(int32_t n_tokens, int32_t embd, int32_t n_seq_max);"""
    @deprecated('use llama_batch_ext_free instead')
    def llama_batch_free(self, batch: struct_llama_batch, /) -> None:
        """llama.h: void llama_batch_free(struct llama_batch batch);"""
    @deprecated('use llama_process with LLAMA_PROCESS_TYPE_ENCODE instead')
    def llama_encode(self, ctx: struct_llama_context_p, batch: struct_llama_batch, /) -> int:
        """llama.h: int32_t llama_encode(struct llama_context * ctx, struct llama_batch batch);"""
    @deprecated('use llama_process with LLAMA_PROCESS_TYPE_DECODE instead')
    def llama_decode(self, ctx: struct_llama_context_p, batch: struct_llama_batch, /) -> int:
        """llama.h: int32_t llama_decode(struct llama_context * ctx, struct llama_batch batch);"""
    def llama_batch_ext_init(self, ctx: struct_llama_context_p, /) -> struct_llama_batch_ext_p:
        """llama.h: struct llama_batch_ext * llama_batch_ext_init(struct llama_context * ctx);"""
    def llama_batch_ext_free(self, batch: struct_llama_batch_ext_p, /) -> None:
        """llama.h: void llama_batch_ext_free(struct llama_batch_ext * batch);"""
    def llama_batch_ext_clear(self, batch: struct_llama_batch_ext_p, /) -> None:
        """llama.h: void llama_batch_ext_clear(struct llama_batch_ext * batch);"""
    def llama_batch_ext_add(self, batch: struct_llama_batch_ext_p, seq_id: int, /) -> int:
        """llama.h: int32_t llama_batch_ext_add(struct llama_batch_ext * batch, llama_seq_id seq_id);"""
    def llama_batch_ext_add_token(self, batch: struct_llama_batch_ext_p, seq_id: int, id: int, /) -> int:
        """llama.h: int32_t llama_batch_ext_add_token(struct llama_batch_ext * batch, llama_seq_id seq_id, llama_token id);"""
    def llama_batch_ext_add_embd(self, batch: struct_llama_batch_ext_p, seq_id: int, embd: struct_llama_embd, /) -> int:
        """llama.h: int32_t llama_batch_ext_add_embd(struct llama_batch_ext * batch, llama_seq_id seq_id, struct llama_embd embd);"""
    def llama_batch_ext_add_seq(self, batch: struct_llama_batch_ext_p, idx: int, seq_id: int, /) -> bool:
        """llama.h: bool llama_batch_ext_add_seq(struct llama_batch_ext * batch, int32_t idx, llama_seq_id seq_id);"""
    def llama_batch_ext_set_embd_token(self, batch: struct_llama_batch_ext_p, idx: int, embd: struct_llama_embd, /) -> bool:
        """llama.h: bool llama_batch_ext_set_embd_token(struct llama_batch_ext * batch, int32_t idx, struct llama_embd embd);"""
    def llama_batch_ext_set_embd_state(self, batch: struct_llama_batch_ext_p, idx: int, embd: struct_llama_embd, /) -> bool:
        """llama.h: bool llama_batch_ext_set_embd_state(struct llama_batch_ext * batch, int32_t idx, struct llama_embd embd);"""
    def llama_batch_ext_add_embd_row(self, batch: struct_llama_batch_ext_p, seq_id: int, row: int, /) -> int:
        """llama.h: int32_t llama_batch_ext_add_embd_row(struct llama_batch_ext * batch, llama_seq_id seq_id, int32_t row);"""
    def llama_batch_ext_set_embd_state_row(self, batch: struct_llama_batch_ext_p, idx: int, row: int, /) -> bool:
        """llama.h: bool llama_batch_ext_set_embd_state_row(struct llama_batch_ext * batch, int32_t idx, int32_t row);"""
    def llama_batch_ext_set_output_embd(self, batch: struct_llama_batch_ext_p, idx: int, value: bool, /) -> bool:
        """llama.h: bool llama_batch_ext_set_output_embd(struct llama_batch_ext * batch, int32_t idx, bool value);"""
    def llama_batch_ext_set_output_logits(self, batch: struct_llama_batch_ext_p, idx: int, value: bool, /) -> bool:
        """llama.h: bool llama_batch_ext_set_output_logits(struct llama_batch_ext * batch, int32_t idx, bool value);"""
    def llama_batch_ext_set_pos(self, batch: struct_llama_batch_ext_p, idx: int, pos: Pointer[int] | Sequence[int], /) -> bool:
        """llama.h: bool llama_batch_ext_set_pos(struct llama_batch_ext * batch, int32_t idx, const llama_pos * pos);"""
    def llama_process(self, ctx: struct_llama_context_p, type: int, batch: struct_llama_batch_ext_p, /) -> int:
        """llama.h: int32_t llama_process(struct llama_context * ctx, enum llama_process_type type, struct llama_batch_ext * batch);"""
    def llama_set_n_threads(self, ctx: struct_llama_context_p, n_threads: int, n_threads_batch: int, /) -> None:
        """llama.h: void llama_set_n_threads(struct llama_context * ctx, int32_t n_threads, int32_t n_threads_batch);"""
    def llama_n_threads(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: int32_t llama_n_threads(struct llama_context * ctx);"""
    def llama_n_threads_batch(self, ctx: struct_llama_context_p, /) -> int:
        """llama.h: int32_t llama_n_threads_batch(struct llama_context * ctx);"""
    def llama_set_embeddings(self, ctx: struct_llama_context_p, embeddings: bool, /) -> None:
        """llama.h: void llama_set_embeddings(struct llama_context * ctx, bool embeddings);"""
    def llama_set_causal_attn(self, ctx: struct_llama_context_p, causal_attn: bool, /) -> None:
        """llama.h: void llama_set_causal_attn(struct llama_context * ctx, bool causal_attn);"""
    def llama_get_causal_attn(self, ctx: struct_llama_context_p, /) -> bool:
        """llama.h: bool llama_get_causal_attn(const struct llama_context * ctx);"""
    def llama_set_abort_callback(self, ctx: struct_llama_context_p, abort_callback: CData, abort_callback_data: CData, /) -> None:
        """llama.h: void llama_set_abort_callback(struct llama_context * ctx, ggml_abort_callback abort_callback, void * abort_callback_data);"""
    def llama_synchronize(self, ctx: struct_llama_context_p, /) -> None:
        """llama.h: void llama_synchronize(struct llama_context * ctx);"""
    def llama_get_logits(self, ctx: struct_llama_context_p, /) -> Pointer[float]:
        """llama.h: float * llama_get_logits(struct llama_context * ctx);"""
    def llama_get_logits_ith(self, ctx: struct_llama_context_p, i: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_logits_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_embeddings(self, ctx: struct_llama_context_p, /) -> Pointer[float]:
        """llama.h: float * llama_get_embeddings(struct llama_context * ctx);"""
    def llama_get_embeddings_ith(self, ctx: struct_llama_context_p, i: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_embeddings_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_embeddings_seq(self, ctx: struct_llama_context_p, seq_id: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_embeddings_seq(struct llama_context * ctx, llama_seq_id seq_id);"""
    def llama_set_embeddings_nextn(self, ctx: struct_llama_context_p, value: bool, masked: bool, /) -> None:
        """llama.h: void llama_set_embeddings_nextn(struct llama_context * ctx, bool value, bool masked);"""
    def llama_set_nextn_layer_offset(self, ctx: struct_llama_context_p, offset: int, /) -> None:
        """llama.h: void llama_set_nextn_layer_offset(struct llama_context * ctx, int32_t offset);"""
    def llama_get_embeddings_nextn(self, ctx: struct_llama_context_p, /) -> Pointer[float]:
        """llama.h: float * llama_get_embeddings_nextn(struct llama_context * ctx);"""
    def llama_get_embeddings_nextn_ith(self, ctx: struct_llama_context_p, i: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_embeddings_nextn_ith(struct llama_context * ctx, int32_t i);"""
    def llama_set_embeddings_layer_inp(self, ctx: struct_llama_context_p, lid: int, value: bool, /) -> None:
        """llama.h: void llama_set_embeddings_layer_inp(struct llama_context * ctx, uint32_t lid, bool value);"""
    def llama_get_embeddings_layer_inp(self, ctx: struct_llama_context_p, lid: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_embeddings_layer_inp(struct llama_context * ctx, uint32_t lid);"""
    def llama_set_embeddings_layer_inp_dev(self, ctx: struct_llama_context_p, value: bool, /) -> None:
        """llama.h: void llama_set_embeddings_layer_inp_dev(struct llama_context * ctx, bool value);"""
    def llama_supports_embd_row(self, ctx: struct_llama_context_p, /) -> bool:
        """llama.h: bool llama_supports_embd_row(const struct llama_context * ctx);"""
    def llama_set_embeddings_nextn_dev(self, ctx: struct_llama_context_p, value: bool, /) -> bool:
        """llama.h: bool llama_set_embeddings_nextn_dev(struct llama_context * ctx, bool value);"""
    def llama_get_embeddings_nextn_rows(self, ctx: struct_llama_context_p, row0: int, n_rows: int, out: Pointer[float] | Sequence[float], /) -> bool:
        """llama.h: bool llama_get_embeddings_nextn_rows(struct llama_context * ctx, int64_t row0, int64_t n_rows, float * out);"""
    def llama_set_embeddings_nextn_rows(self, ctx: struct_llama_context_p, row0: int, n_rows: int, data: Pointer[float] | Sequence[float], /) -> bool:
        """llama.h: bool llama_set_embeddings_nextn_rows(struct llama_context * ctx, int64_t row0, int64_t n_rows, const float * data);"""
    def llama_set_ctx_state_src(self, ctx: struct_llama_context_p, ctx_src: struct_llama_context_p, /) -> bool:
        """llama.h: bool llama_set_ctx_state_src(struct llama_context * ctx, struct llama_context * ctx_src);"""
    def llama_get_ctx_other(self, ctx: struct_llama_context_p, /) -> struct_llama_context_p:
        """llama.h: struct llama_context * llama_get_ctx_other(struct llama_context * ctx);"""
    def llama_get_sampled_token_ith(self, ctx: struct_llama_context_p, i: int, /) -> int:
        """llama.h: llama_token llama_get_sampled_token_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_sampled_probs_ith(self, ctx: struct_llama_context_p, i: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_sampled_probs_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_sampled_probs_count_ith(self, ctx: struct_llama_context_p, i: int, /) -> int:
        """llama.h: uint32_t llama_get_sampled_probs_count_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_sampled_logits_ith(self, ctx: struct_llama_context_p, i: int, /) -> Pointer[float]:
        """llama.h: float * llama_get_sampled_logits_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_sampled_logits_count_ith(self, ctx: struct_llama_context_p, i: int, /) -> int:
        """llama.h: uint32_t llama_get_sampled_logits_count_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_sampled_candidates_ith(self, ctx: struct_llama_context_p, i: int, /) -> Pointer[int]:
        """llama.h: llama_token * llama_get_sampled_candidates_ith(struct llama_context * ctx, int32_t i);"""
    def llama_get_sampled_candidates_count_ith(self, ctx: struct_llama_context_p, i: int, /) -> int:
        """llama.h: uint32_t llama_get_sampled_candidates_count_ith(struct llama_context * ctx, int32_t i);"""
    def llama_vocab_get_text(self, vocab: struct_llama_vocab_p, token: int, /) -> Pointer[bytes]:
        """llama.h: const char * llama_vocab_get_text(const struct llama_vocab * vocab, llama_token token);"""
    def llama_vocab_get_score(self, vocab: struct_llama_vocab_p, token: int, /) -> float:
        """llama.h: float llama_vocab_get_score(const struct llama_vocab * vocab, llama_token token);"""
    def llama_vocab_get_attr(self, vocab: struct_llama_vocab_p, token: int, /) -> int:
        """llama.h: enum llama_token_attr llama_vocab_get_attr(const struct llama_vocab * vocab, llama_token token);"""
    def llama_vocab_is_eog(self, vocab: struct_llama_vocab_p, token: int, /) -> bool:
        """llama.h: bool llama_vocab_is_eog(const struct llama_vocab * vocab, llama_token token);"""
    def llama_vocab_is_control(self, vocab: struct_llama_vocab_p, token: int, /) -> bool:
        """llama.h: bool llama_vocab_is_control(const struct llama_vocab * vocab, llama_token token);"""
    def llama_vocab_bos(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_bos(const struct llama_vocab * vocab);"""
    def llama_vocab_eos(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_eos(const struct llama_vocab * vocab);"""
    def llama_vocab_eot(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_eot(const struct llama_vocab * vocab);"""
    def llama_vocab_sep(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_sep(const struct llama_vocab * vocab);"""
    def llama_vocab_nl(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_nl(const struct llama_vocab * vocab);"""
    def llama_vocab_pad(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_pad(const struct llama_vocab * vocab);"""
    def llama_vocab_mask(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_mask(const struct llama_vocab * vocab);"""
    def llama_vocab_get_add_bos(self, vocab: struct_llama_vocab_p, /) -> bool:
        """llama.h: bool llama_vocab_get_add_bos(const struct llama_vocab * vocab);"""
    def llama_vocab_get_add_eos(self, vocab: struct_llama_vocab_p, /) -> bool:
        """llama.h: bool llama_vocab_get_add_eos(const struct llama_vocab * vocab);"""
    def llama_vocab_get_add_sep(self, vocab: struct_llama_vocab_p, /) -> bool:
        """llama.h: bool llama_vocab_get_add_sep(const struct llama_vocab * vocab);"""
    def llama_vocab_get_suppress_tokens(self, vocab: struct_llama_vocab_p, n_suppress_tokens: Pointer[int] | Sequence[int], /) -> Pointer[int]:
        """llama.h: const llama_token * llama_vocab_get_suppress_tokens(const struct llama_vocab * vocab, int32_t * n_suppress_tokens);"""
    def llama_vocab_fim_pre(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_fim_pre(const struct llama_vocab * vocab);"""
    def llama_vocab_fim_suf(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_fim_suf(const struct llama_vocab * vocab);"""
    def llama_vocab_fim_mid(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_fim_mid(const struct llama_vocab * vocab);"""
    def llama_vocab_fim_pad(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_fim_pad(const struct llama_vocab * vocab);"""
    def llama_vocab_fim_rep(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_fim_rep(const struct llama_vocab * vocab);"""
    def llama_vocab_fim_sep(self, vocab: struct_llama_vocab_p, /) -> int:
        """llama.h: llama_token llama_vocab_fim_sep(const struct llama_vocab * vocab);"""
    def llama_tokenize(self, vocab: struct_llama_vocab_p, text: Pointer[bytes] | bytes, text_len: int, tokens: Pointer[int] | Sequence[int], n_tokens_max: int, add_special: bool, parse_special: bool, /) -> int:
        """llama.h: int32_t llama_tokenize(const struct llama_vocab * vocab, const char * text, int32_t text_len, llama_token * tokens, int32_t n_tokens_max, bool add_special, bool parse_special);"""
    def llama_token_to_piece(self, vocab: struct_llama_vocab_p, token: int, buf: Pointer[bytes] | Sequence[bytes], length: int, lstrip: int, special: bool, /) -> int:
        """llama.h: int32_t llama_token_to_piece(const struct llama_vocab * vocab, llama_token token, char * buf, int32_t length, int32_t lstrip, bool special);"""
    def llama_detokenize(self, vocab: struct_llama_vocab_p, tokens: Pointer[int] | Sequence[int], n_tokens: int, text: Pointer[bytes] | Sequence[bytes], text_len_max: int, remove_special: bool, unparse_special: bool, /) -> int:
        """llama.h: int32_t llama_detokenize(const struct llama_vocab * vocab, const llama_token * tokens, int32_t n_tokens, char * text, int32_t text_len_max, bool remove_special, bool unparse_special);"""
    def llama_chat_apply_template(self, tmpl: Pointer[bytes] | bytes, chat: struct_llama_chat_message_p, n_msg: int, add_ass: bool, buf: Pointer[bytes] | Sequence[bytes], length: int, /) -> int:
        """llama.h: int32_t llama_chat_apply_template(const char * tmpl, const struct llama_chat_message * chat, size_t n_msg, bool add_ass, char * buf, int32_t length);"""
    def llama_chat_builtin_templates(self, output: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], len: int, /) -> int:
        """llama.h: int32_t llama_chat_builtin_templates(const char * * output, size_t len);"""
    def llama_set_sampler(self, ctx: struct_llama_context_p, seq_id: int, smpl: struct_llama_sampler_p, /) -> bool:
        """llama.h: bool llama_set_sampler(struct llama_context * ctx, llama_seq_id seq_id, struct llama_sampler * smpl);"""
    def llama_sampler_init(self, iface: struct_llama_sampler_i_p, ctx: CData, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init(struct llama_sampler_i * iface, llama_sampler_context_t ctx);"""
    def llama_sampler_name(self, smpl: struct_llama_sampler_p, /) -> Pointer[bytes]:
        """llama.h: const char * llama_sampler_name(const struct llama_sampler * smpl);"""
    def llama_sampler_accept(self, smpl: struct_llama_sampler_p, token: int, /) -> None:
        """llama.h: void llama_sampler_accept(struct llama_sampler * smpl, llama_token token);"""
    def llama_sampler_apply(self, smpl: struct_llama_sampler_p, cur_p: struct_llama_token_data_array_p, /) -> None:
        """llama.h: void llama_sampler_apply(struct llama_sampler * smpl, llama_token_data_array * cur_p);"""
    def llama_sampler_reset(self, smpl: struct_llama_sampler_p, /) -> None:
        """llama.h: void llama_sampler_reset(struct llama_sampler * smpl);"""
    def llama_sampler_clone(self, smpl: struct_llama_sampler_p, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_clone(const struct llama_sampler * smpl);"""
    def llama_sampler_copy(self, src: struct_llama_sampler_p, dst: struct_llama_sampler_p, /) -> None:
        """llama.h: void llama_sampler_copy(const struct llama_sampler * src, struct llama_sampler * dst);"""
    def llama_sampler_free(self, smpl: struct_llama_sampler_p, /) -> None:
        """llama.h: void llama_sampler_free(struct llama_sampler * smpl);"""
    def llama_sampler_chain_init(self, params: struct_llama_sampler_chain_params, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_chain_init(struct llama_sampler_chain_params params);"""
    def llama_sampler_chain_add(self, chain: struct_llama_sampler_p, smpl: struct_llama_sampler_p, /) -> None:
        """llama.h: void llama_sampler_chain_add(struct llama_sampler * chain, struct llama_sampler * smpl);"""
    def llama_sampler_chain_get(self, chain: struct_llama_sampler_p, i: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_chain_get(struct llama_sampler * chain, int32_t i);"""
    def llama_sampler_chain_n(self, chain: struct_llama_sampler_p, /) -> int:
        """llama.h: int32_t llama_sampler_chain_n(const struct llama_sampler * chain);"""
    def llama_sampler_chain_remove(self, chain: struct_llama_sampler_p, i: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_chain_remove(struct llama_sampler * chain, int32_t i);"""
    def llama_sampler_init_greedy(self, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_greedy(void);"""
    def llama_sampler_init_dist(self, seed: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_dist(uint32_t seed);"""
    def llama_sampler_init_top_k(self, k: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_top_k(int32_t k);"""
    def llama_sampler_init_top_p(self, p: float, min_keep: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_top_p(float p, size_t min_keep);"""
    def llama_sampler_init_min_p(self, p: float, min_keep: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_min_p(float p, size_t min_keep);"""
    def llama_sampler_init_typical(self, p: float, min_keep: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_typical(float p, size_t min_keep);"""
    def llama_sampler_init_temp(self, t: float, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_temp(float t);"""
    def llama_sampler_init_temp_ext(self, t: float, delta: float, exponent: float, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_temp_ext(float t, float delta, float exponent);"""
    def llama_sampler_init_xtc(self, p: float, t: float, min_keep: int, seed: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_xtc(float p, float t, size_t min_keep, uint32_t seed);"""
    def llama_sampler_init_top_n_sigma(self, n: float, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_top_n_sigma(float n);"""
    def llama_sampler_init_mirostat(self, n_vocab: int, seed: int, tau: float, eta: float, m: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_mirostat(int32_t n_vocab, uint32_t seed, float tau, float eta, int32_t m);"""
    def llama_sampler_init_mirostat_v2(self, seed: int, tau: float, eta: float, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_mirostat_v2(uint32_t seed, float tau, float eta);"""
    def llama_sampler_init_grammar(self, vocab: struct_llama_vocab_p, grammar_str: Pointer[bytes] | bytes, grammar_root: Pointer[bytes] | bytes, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_grammar(const struct llama_vocab * vocab, const char * grammar_str, const char * grammar_root);"""
    def llama_sampler_init_grammar_lazy_patterns(self, vocab: struct_llama_vocab_p, grammar_str: Pointer[bytes] | bytes, grammar_root: Pointer[bytes] | bytes, trigger_patterns: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], num_trigger_patterns: int, trigger_tokens: Pointer[int] | Sequence[int], num_trigger_tokens: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_grammar_lazy_patterns(const struct llama_vocab * vocab, const char * grammar_str, const char * grammar_root, const char * * trigger_patterns, size_t num_trigger_patterns, const llama_token * trigger_tokens, size_t num_trigger_tokens);"""
    def llama_sampler_init_penalties(self, n_vocab: int, penalty_last_n: int, penalty_repeat: float, penalty_freq: float, penalty_present: float, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_penalties(int32_t n_vocab, int32_t penalty_last_n, float penalty_repeat, float penalty_freq, float penalty_present);"""
    def llama_sampler_init_dry(self, vocab: struct_llama_vocab_p, dry_multiplier: float, dry_base: float, dry_allowed_length: int, dry_penalty_last_n: int, seq_breakers: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], num_breakers: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_dry(const struct llama_vocab * vocab, float dry_multiplier, float dry_base, int32_t dry_allowed_length, int32_t dry_penalty_last_n, const char * * seq_breakers, size_t num_breakers);"""
    def llama_sampler_init_adaptive_p(self, target: float, decay: float, seed: int, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_adaptive_p(float target, float decay, uint32_t seed);"""
    def llama_sampler_init_logit_bias(self, n_vocab: int, n_logit_bias: int, logit_bias: struct_llama_logit_bias_p, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_logit_bias(int32_t n_vocab, int32_t n_logit_bias, const llama_logit_bias * logit_bias);"""
    def llama_sampler_init_infill(self, vocab: struct_llama_vocab_p, /) -> struct_llama_sampler_p:
        """llama.h: struct llama_sampler * llama_sampler_init_infill(const struct llama_vocab * vocab);"""
    def llama_sampler_get_seed(self, smpl: struct_llama_sampler_p, /) -> int:
        """llama.h: uint32_t llama_sampler_get_seed(const struct llama_sampler * smpl);"""
    def llama_sampler_sample(self, smpl: struct_llama_sampler_p, ctx: struct_llama_context_p, idx: int, /) -> int:
        """llama.h: llama_token llama_sampler_sample(struct llama_sampler * smpl, struct llama_context * ctx, int32_t idx);"""
    def llama_split_path(self, split_path: Pointer[bytes] | Sequence[bytes], maxlen: int, path_prefix: Pointer[bytes] | bytes, split_no: int, split_count: int, /) -> int:
        """llama.h: int32_t llama_split_path(char * split_path, size_t maxlen, const char * path_prefix, int32_t split_no, int32_t split_count);"""
    def llama_split_prefix(self, split_prefix: Pointer[bytes] | Sequence[bytes], maxlen: int, split_path: Pointer[bytes] | bytes, split_no: int, split_count: int, /) -> int:
        """llama.h: int32_t llama_split_prefix(char * split_prefix, size_t maxlen, const char * split_path, int32_t split_no, int32_t split_count);"""
    def llama_print_system_info(self, /) -> Pointer[bytes]:
        """llama.h: const char * llama_print_system_info(void);"""
    def llama_log_get(self, log_callback: Pointer[CData] | Sequence[CData], user_data: Pointer[CData] | Sequence[CData], /) -> None:
        """llama.h: void llama_log_get(ggml_log_callback * log_callback, void * * user_data);"""
    def llama_log_set(self, log_callback: CData, user_data: CData, /) -> None:
        """llama.h: void llama_log_set(ggml_log_callback log_callback, void * user_data);"""
    def llama_perf_context(self, ctx: struct_llama_context_p, /) -> struct_llama_perf_context_data:
        """llama.h: struct llama_perf_context_data llama_perf_context(const struct llama_context * ctx);"""
    def llama_perf_context_print(self, ctx: struct_llama_context_p, /) -> None:
        """llama.h: void llama_perf_context_print(const struct llama_context * ctx);"""
    def llama_perf_context_reset(self, ctx: struct_llama_context_p, /) -> None:
        """llama.h: void llama_perf_context_reset(struct llama_context * ctx);"""
    def llama_perf_sampler(self, chain: struct_llama_sampler_p, /) -> struct_llama_perf_sampler_data:
        """llama.h: struct llama_perf_sampler_data llama_perf_sampler(const struct llama_sampler * chain);"""
    def llama_perf_sampler_print(self, chain: struct_llama_sampler_p, /) -> None:
        """llama.h: void llama_perf_sampler_print(const struct llama_sampler * chain);"""
    def llama_perf_sampler_reset(self, chain: struct_llama_sampler_p, /) -> None:
        """llama.h: void llama_perf_sampler_reset(struct llama_sampler * chain);"""
    def llama_opt_param_filter_all(self, tensor: struct_ggml_tensor_p, userdata: CData, /) -> bool:
        """llama.h: bool llama_opt_param_filter_all(const struct ggml_tensor * tensor, void * userdata);"""
    def llama_opt_init(self, lctx: struct_llama_context_p, model: struct_llama_model_p, lopt_params: struct_llama_opt_params, /) -> None:
        """llama.h: void llama_opt_init(struct llama_context * lctx, struct llama_model * model, struct llama_opt_params lopt_params);"""
    def llama_opt_epoch(self, lctx: struct_llama_context_p, dataset: struct_ggml_opt_dataset_p, result_train: struct_ggml_opt_result_p, result_eval: struct_ggml_opt_result_p, idata_split: int, callback_train: CData, callback_eval: CData, /) -> None:
        """llama.h: void llama_opt_epoch(struct llama_context * lctx, ggml_opt_dataset_t dataset, ggml_opt_result_t result_train, ggml_opt_result_t result_eval, int64_t idata_split, ggml_opt_epoch_callback callback_train, ggml_opt_epoch_callback callback_eval);"""
    def ggml_backend_rpc_init(self, endpoint: Pointer[bytes] | bytes, device: int, /) -> struct_ggml_backend_p:
        """ggml-rpc.h: ggml_backend_t ggml_backend_rpc_init(const char * endpoint, uint32_t device);"""
    def ggml_backend_is_rpc(self, backend: struct_ggml_backend_p, /) -> bool:
        """ggml-rpc.h: bool ggml_backend_is_rpc(ggml_backend_t backend);"""
    def ggml_backend_rpc_buffer_type(self, endpoint: Pointer[bytes] | bytes, device: int, /) -> struct_ggml_backend_buffer_type_p:
        """ggml-rpc.h: ggml_backend_buffer_type_t ggml_backend_rpc_buffer_type(const char * endpoint, uint32_t device);"""
    def ggml_backend_rpc_get_device_memory(self, endpoint: Pointer[bytes] | bytes, device: int, free: Pointer[int] | Sequence[int], total: Pointer[int] | Sequence[int], /) -> None:
        """ggml-rpc.h: void ggml_backend_rpc_get_device_memory(const char * endpoint, uint32_t device, size_t * free, size_t * total);"""
    def ggml_backend_rpc_start_server(self, endpoint: Pointer[bytes] | bytes, cache_dir: Pointer[bytes] | bytes, n_threads: int, n_devices: int, devices: Pointer[struct_ggml_backend_device_p] | Sequence[struct_ggml_backend_device_p], /) -> None:
        """ggml-rpc.h: void ggml_backend_rpc_start_server(const char * endpoint, const char * cache_dir, size_t n_threads, size_t n_devices, ggml_backend_dev_t * devices);"""
    def ggml_backend_rpc_reg(self, /) -> struct_ggml_backend_reg_p:
        """ggml-rpc.h: ggml_backend_reg_t ggml_backend_rpc_reg(void);"""
    def ggml_backend_rpc_add_server(self, endpoint: Pointer[bytes] | bytes, /) -> struct_ggml_backend_reg_p:
        """ggml-rpc.h: ggml_backend_reg_t ggml_backend_rpc_add_server(const char * endpoint);"""
    def mtmd_default_marker(self, /) -> Pointer[bytes]:
        """mtmd.h: const char * mtmd_default_marker(void);"""
    def mtmd_context_params_default(self, /) -> struct_mtmd_context_params:
        """mtmd.h: struct mtmd_context_params mtmd_context_params_default(void);"""
    def mtmd_init_from_file(self, mmproj_fname: Pointer[bytes] | bytes, text_model: struct_llama_model_p, ctx_params: struct_mtmd_context_params, /) -> struct_mtmd_context_p:
        """mtmd.h: mtmd_context * mtmd_init_from_file(const char * mmproj_fname, const struct llama_model * text_model, const struct mtmd_context_params ctx_params);"""
    def mtmd_free(self, ctx: struct_mtmd_context_p, /) -> None:
        """mtmd.h: void mtmd_free(mtmd_context * ctx);"""
    def mtmd_decode_use_non_causal(self, ctx: struct_mtmd_context_p, chunk: struct_mtmd_input_chunk_p, /) -> bool:
        """mtmd.h: bool mtmd_decode_use_non_causal(const mtmd_context * ctx, const mtmd_input_chunk * chunk);"""
    def mtmd_decode_use_mrope(self, ctx: struct_mtmd_context_p, /) -> bool:
        """mtmd.h: bool mtmd_decode_use_mrope(const mtmd_context * ctx);"""
    def mtmd_support_vision(self, ctx: struct_mtmd_context_p, /) -> bool:
        """mtmd.h: bool mtmd_support_vision(const mtmd_context * ctx);"""
    def mtmd_support_audio(self, ctx: struct_mtmd_context_p, /) -> bool:
        """mtmd.h: bool mtmd_support_audio(const mtmd_context * ctx);"""
    def mtmd_get_audio_sample_rate(self, ctx: struct_mtmd_context_p, /) -> int:
        """mtmd.h: int mtmd_get_audio_sample_rate(const mtmd_context * ctx);"""
    def mtmd_get_video_config(self, ctx: struct_mtmd_context_p, src_width: int, src_height: int, src_n_frames: int, src_fps: float, /) -> struct_mtmd_video_config:
        """mtmd.h: struct mtmd_video_config mtmd_get_video_config(const mtmd_context * ctx, int32_t src_width, int32_t src_height, int32_t src_n_frames, float src_fps);"""
    def mtmd_get_marker(self, ctx: struct_mtmd_context_p, /) -> Pointer[bytes]:
        """mtmd.h: const char * mtmd_get_marker(const mtmd_context * ctx);"""
    def mtmd_bitmap_init(self, nx: int, ny: int, data: Pointer[int] | Sequence[int], /) -> struct_mtmd_bitmap_p:
        """mtmd.h: mtmd_bitmap * mtmd_bitmap_init(uint32_t nx, uint32_t ny, const unsigned char * data);"""
    def mtmd_bitmap_init_from_audio(self, n_samples: int, data: Pointer[float] | Sequence[float], /) -> struct_mtmd_bitmap_p:
        """mtmd.h: mtmd_bitmap * mtmd_bitmap_init_from_audio(size_t n_samples, const float * data);"""
    def mtmd_bitmap_get_nx(self, bitmap: struct_mtmd_bitmap_p, /) -> int:
        """mtmd.h: uint32_t mtmd_bitmap_get_nx(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_get_ny(self, bitmap: struct_mtmd_bitmap_p, /) -> int:
        """mtmd.h: uint32_t mtmd_bitmap_get_ny(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_get_data(self, bitmap: struct_mtmd_bitmap_p, /) -> Pointer[int]:
        """mtmd.h: const unsigned char * mtmd_bitmap_get_data(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_get_n_bytes(self, bitmap: struct_mtmd_bitmap_p, /) -> int:
        """mtmd.h: size_t mtmd_bitmap_get_n_bytes(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_is_audio(self, bitmap: struct_mtmd_bitmap_p, /) -> bool:
        """mtmd.h: bool mtmd_bitmap_is_audio(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_is_voice(self, bitmap: struct_mtmd_bitmap_p, /) -> bool:
        """mtmd.h: bool mtmd_bitmap_is_voice(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_free(self, bitmap: struct_mtmd_bitmap_p, /) -> None:
        """mtmd.h: void mtmd_bitmap_free(mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_get_id(self, bitmap: struct_mtmd_bitmap_p, /) -> Pointer[bytes]:
        """mtmd.h: const char * mtmd_bitmap_get_id(const mtmd_bitmap * bitmap);"""
    def mtmd_bitmap_set_id(self, bitmap: struct_mtmd_bitmap_p, id: Pointer[bytes] | bytes, /) -> None:
        """mtmd.h: void mtmd_bitmap_set_id(mtmd_bitmap * bitmap, const char * id);"""
    def mtmd_bitmap_set_mergeable(self, bitmap: struct_mtmd_bitmap_p, mergeable: bool, /) -> None:
        """mtmd.h: void mtmd_bitmap_set_mergeable(mtmd_bitmap * bitmap, bool mergeable);"""
    def mtmd_bitmap_set_is_video(self, bitmap: struct_mtmd_bitmap_p, is_video: bool, /) -> None:
        """mtmd.h: void mtmd_bitmap_set_is_video(mtmd_bitmap * bitmap, bool is_video);"""
    def mtmd_bitmap_set_transcript(self, bitmap: struct_mtmd_bitmap_p, transcript: Pointer[bytes] | bytes, /) -> None:
        """mtmd.h: void mtmd_bitmap_set_transcript(mtmd_bitmap * bitmap, const char * transcript);"""
    def mtmd_bitmap_init_lazy(self, ctx: struct_mtmd_context_p, id: Pointer[bytes] | bytes, user_data: CData, callback: CData, /) -> struct_mtmd_bitmap_p:
        """mtmd.h: mtmd_bitmap * mtmd_bitmap_init_lazy(const mtmd_context * ctx, const char * id, void * user_data, mtmd_bitmap_lazy_callback callback);"""
    def mtmd_input_chunks_init(self, /) -> struct_mtmd_input_chunks_p:
        """mtmd.h: mtmd_input_chunks * mtmd_input_chunks_init(void);"""
    def mtmd_input_chunks_size(self, chunks: struct_mtmd_input_chunks_p, /) -> int:
        """mtmd.h: size_t mtmd_input_chunks_size(const mtmd_input_chunks * chunks);"""
    def mtmd_input_chunks_get(self, chunks: struct_mtmd_input_chunks_p, idx: int, /) -> struct_mtmd_input_chunk_p:
        """mtmd.h: const mtmd_input_chunk * mtmd_input_chunks_get(const mtmd_input_chunks * chunks, size_t idx);"""
    def mtmd_input_chunks_free(self, chunks: struct_mtmd_input_chunks_p, /) -> None:
        """mtmd.h: void mtmd_input_chunks_free(mtmd_input_chunks * chunks);"""
    def mtmd_input_chunk_get_type(self, chunk: struct_mtmd_input_chunk_p, /) -> int:
        """mtmd.h: enum mtmd_input_chunk_type mtmd_input_chunk_get_type(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_get_tokens_text(self, chunk: struct_mtmd_input_chunk_p, n_tokens_output: Pointer[int] | Sequence[int], /) -> Pointer[int]:
        """mtmd.h: const llama_token * mtmd_input_chunk_get_tokens_text(const mtmd_input_chunk * chunk, size_t * n_tokens_output);"""
    def mtmd_input_chunk_get_tokens_image(self, chunk: struct_mtmd_input_chunk_p, /) -> struct_mtmd_image_tokens_p:
        """mtmd.h: const mtmd_image_tokens * mtmd_input_chunk_get_tokens_image(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_get_n_tokens(self, chunk: struct_mtmd_input_chunk_p, /) -> int:
        """mtmd.h: size_t mtmd_input_chunk_get_n_tokens(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_get_id(self, chunk: struct_mtmd_input_chunk_p, /) -> Pointer[bytes]:
        """mtmd.h: const char * mtmd_input_chunk_get_id(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_get_n_pos(self, chunk: struct_mtmd_input_chunk_p, /) -> int:
        """mtmd.h: llama_pos mtmd_input_chunk_get_n_pos(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_copy(self, chunk: struct_mtmd_input_chunk_p, /) -> struct_mtmd_input_chunk_p:
        """mtmd.h: mtmd_input_chunk * mtmd_input_chunk_copy(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_free(self, chunk: struct_mtmd_input_chunk_p, /) -> None:
        """mtmd.h: void mtmd_input_chunk_free(mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_get_placeholder(self, chunk: struct_mtmd_input_chunk_p, /) -> struct_mtmd_input_chunk_p:
        """mtmd.h: mtmd_input_chunk * mtmd_input_chunk_get_placeholder(const mtmd_input_chunk * chunk);"""
    def mtmd_input_chunk_save(self, chunk: struct_mtmd_input_chunk_p, out_buf: Pointer[bytes] | Sequence[bytes], out_len: int, expected_out_len: Pointer[int] | Sequence[int], /) -> int:
        """mtmd.h: int32_t mtmd_input_chunk_save(const mtmd_input_chunk * chunk, char * out_buf, size_t out_len, size_t * expected_out_len);"""
    def mtmd_input_chunk_load(self, buf: Pointer[bytes] | bytes, len: int, /) -> struct_mtmd_input_chunk_p:
        """mtmd.h: mtmd_input_chunk * mtmd_input_chunk_load(const char * buf, size_t len);"""
    def mtmd_image_tokens_get_n_tokens(self, image_tokens: struct_mtmd_image_tokens_p, /) -> int:
        """mtmd.h: size_t mtmd_image_tokens_get_n_tokens(const mtmd_image_tokens * image_tokens);"""
    def mtmd_image_tokens_get_id(self, image_tokens: struct_mtmd_image_tokens_p, /) -> Pointer[bytes]:
        """mtmd.h: const char * mtmd_image_tokens_get_id(const mtmd_image_tokens * image_tokens);"""
    def mtmd_image_tokens_get_n_pos(self, image_tokens: struct_mtmd_image_tokens_p, /) -> int:
        """mtmd.h: llama_pos mtmd_image_tokens_get_n_pos(const mtmd_image_tokens * image_tokens);"""
    @deprecated('use mtmd_image_tokens_get_decoder_pos() instead')
    def mtmd_image_tokens_get_nx(self, image_tokens: struct_mtmd_image_tokens_p, /) -> int:
        """mtmd.h: size_t mtmd_image_tokens_get_nx(const mtmd_image_tokens * image_tokens);"""
    @deprecated('use mtmd_image_tokens_get_decoder_pos() instead')
    def mtmd_image_tokens_get_ny(self, image_tokens: struct_mtmd_image_tokens_p, /) -> int:
        """mtmd.h: size_t mtmd_image_tokens_get_ny(const mtmd_image_tokens * image_tokens);"""
    def mtmd_image_tokens_get_decoder_pos(self, image_tokens: struct_mtmd_image_tokens_p, pos_0: int, i: int, /) -> struct_mtmd_decoder_pos:
        """mtmd.h: struct mtmd_decoder_pos mtmd_image_tokens_get_decoder_pos(const mtmd_image_tokens * image_tokens, llama_pos pos_0, size_t i);"""
    def mtmd_tokenize(self, ctx: struct_mtmd_context_p, output: struct_mtmd_input_chunks_p, text: struct_mtmd_input_text_p, bitmaps: Pointer[struct_mtmd_bitmap_p] | Sequence[struct_mtmd_bitmap_p], n_bitmaps: int, /) -> int:
        """mtmd.h: int32_t mtmd_tokenize(const mtmd_context * ctx, mtmd_input_chunks * output, const mtmd_input_text * text, const mtmd_bitmap * const * bitmaps, size_t n_bitmaps);"""
    def mtmd_tokenize_from_parts(self, ctx: struct_mtmd_context_p, output: struct_mtmd_input_chunks_p, parts: Pointer[struct_mtmd_input_part_p] | Sequence[struct_mtmd_input_part_p], n_parts: int, add_special: bool, /) -> int:
        """mtmd.h: int32_t mtmd_tokenize_from_parts(const mtmd_context * ctx, mtmd_input_chunks * output, const mtmd_input_part * const * parts, size_t n_parts, bool add_special);"""
    @deprecated('use mtmd_encode_chunk() instead')
    def mtmd_encode(self, ctx: struct_mtmd_context_p, image_tokens: struct_mtmd_image_tokens_p, /) -> int:
        """mtmd.h: int32_t mtmd_encode(mtmd_context * ctx, const mtmd_image_tokens * image_tokens);"""
    def mtmd_encode_chunk(self, ctx: struct_mtmd_context_p, chunk: struct_mtmd_input_chunk_p, /) -> int:
        """mtmd.h: int32_t mtmd_encode_chunk(mtmd_context * ctx, const mtmd_input_chunk * chunk);"""
    def mtmd_get_output_embd(self, ctx: struct_mtmd_context_p, /) -> Pointer[float]:
        """mtmd.h: float * mtmd_get_output_embd(mtmd_context * ctx);"""
    def mtmd_batch_init(self, ctx: struct_mtmd_context_p, /) -> struct_mtmd_batch_p:
        """mtmd.h: mtmd_batch * mtmd_batch_init(mtmd_context * ctx);"""
    def mtmd_batch_free(self, batch: struct_mtmd_batch_p, /) -> None:
        """mtmd.h: void mtmd_batch_free(mtmd_batch * batch);"""
    def mtmd_batch_add_chunk(self, batch: struct_mtmd_batch_p, chunk: struct_mtmd_input_chunk_p, /) -> int:
        """mtmd.h: int32_t mtmd_batch_add_chunk(mtmd_batch * batch, const mtmd_input_chunk * chunk);"""
    def mtmd_batch_encode(self, batch: struct_mtmd_batch_p, /) -> int:
        """mtmd.h: int32_t mtmd_batch_encode(mtmd_batch * batch);"""
    def mtmd_batch_get_output_embd(self, batch: struct_mtmd_batch_p, chunk: struct_mtmd_input_chunk_p, /) -> Pointer[float]:
        """mtmd.h: float * mtmd_batch_get_output_embd(mtmd_batch * batch, const mtmd_input_chunk * chunk);"""
    def mtmd_log_set(self, log_callback: CData, user_data: CData, /) -> None:
        """mtmd.h: void mtmd_log_set(ggml_log_callback log_callback, void * user_data);"""
    def mtmd_get_cap_from_file(self, mmproj_fname: Pointer[bytes] | bytes, /) -> struct_mtmd_caps:
        """mtmd.h: struct mtmd_caps mtmd_get_cap_from_file(const char * mmproj_fname);"""
    def mtmd_support_audio_stream(self, ctx: struct_mtmd_context_p, /) -> bool:
        """mtmd.h: bool mtmd_support_audio_stream(const mtmd_context * ctx);"""
    def mtmd_audio_stream_params_default(self, /) -> struct_mtmd_audio_stream_params:
        """mtmd.h: struct mtmd_audio_stream_params mtmd_audio_stream_params_default(void);"""
    def mtmd_audio_stream_init(self, ctx: struct_mtmd_context_p, params: struct_mtmd_audio_stream_params, /) -> struct_mtmd_audio_stream_p:
        """mtmd.h: mtmd_audio_stream * mtmd_audio_stream_init(mtmd_context * ctx, struct mtmd_audio_stream_params params);"""
    def mtmd_audio_stream_free(self, stream: struct_mtmd_audio_stream_p, /) -> None:
        """mtmd.h: void mtmd_audio_stream_free(mtmd_audio_stream * stream);"""
    def mtmd_audio_stream_push(self, stream: struct_mtmd_audio_stream_p, samples: Pointer[float] | Sequence[float], n_samples: int, /) -> int:
        """mtmd.h: int32_t mtmd_audio_stream_push(mtmd_audio_stream * stream, const float * samples, size_t n_samples);"""
    def mtmd_audio_stream_flush(self, stream: struct_mtmd_audio_stream_p, end: bool, /) -> int:
        """mtmd.h: int32_t mtmd_audio_stream_flush(mtmd_audio_stream * stream, bool end);"""
    def mtmd_audio_stream_step(self, stream: struct_mtmd_audio_stream_p, last_token: int, /) -> int:
        """mtmd.h: int32_t mtmd_audio_stream_step(mtmd_audio_stream * stream, llama_token last_token);"""
    def mtmd_audio_stream_get_output_embd(self, stream: struct_mtmd_audio_stream_p, /) -> Pointer[float]:
        """mtmd.h: const float * mtmd_audio_stream_get_output_embd(const mtmd_audio_stream * stream);"""
    def mtmd_audio_stream_is_seq_start(self, stream: struct_mtmd_audio_stream_p, /) -> bool:
        """mtmd.h: bool mtmd_audio_stream_is_seq_start(const mtmd_audio_stream * stream);"""
    def mtmd_audio_stream_get_n_rows(self, stream: struct_mtmd_audio_stream_p, /) -> int:
        """mtmd.h: int64_t mtmd_audio_stream_get_n_rows(const mtmd_audio_stream * stream);"""
    def mtmd_audio_stream_get_n_rows_flushed(self, stream: struct_mtmd_audio_stream_p, /) -> int:
        """mtmd.h: int64_t mtmd_audio_stream_get_n_rows_flushed(const mtmd_audio_stream * stream);"""
    def mtmd_gen_audio_get_info(self, ctx: struct_mtmd_context_p, /) -> struct_mtmd_gen_audio_info:
        """mtmd.h: struct mtmd_gen_audio_info mtmd_gen_audio_get_info(const mtmd_context * ctx);"""
    def mtmd_gen_audio_read_tensor(self, ctx: struct_mtmd_context_p, name: Pointer[bytes] | bytes, out: Pointer[float] | Sequence[float], n_max: int, /) -> int:
        """mtmd.h: size_t mtmd_gen_audio_read_tensor(mtmd_context * ctx, const char * name, float * out, size_t n_max);"""
    def mtmd_gen_audio_voice_name(self, ctx: struct_mtmd_context_p, idx: int, /) -> Pointer[bytes]:
        """mtmd.h: const char * mtmd_gen_audio_voice_name(const mtmd_context * ctx, int32_t idx);"""
    def mtmd_gen_audio_g2p(self, ctx: struct_mtmd_context_p, word: Pointer[bytes] | bytes, buf: Pointer[bytes] | Sequence[bytes], buf_size: int, /) -> int:
        """mtmd.h: int32_t mtmd_gen_audio_g2p(const mtmd_context * ctx, const char * word, char * buf, size_t buf_size);"""
    def mtmd_gen_audio_get_voice(self, ctx: struct_mtmd_context_p, name: Pointer[bytes] | bytes, /) -> struct_mtmd_bitmap_p:
        """mtmd.h: mtmd_bitmap * mtmd_gen_audio_get_voice(const mtmd_context * ctx, const char * name);"""
    def mtmd_gen_state_params_default(self, /) -> struct_mtmd_gen_state_params:
        """mtmd.h: struct mtmd_gen_state_params mtmd_gen_state_params_default(void);"""
    def mtmd_gen_state_init(self, ctx: struct_mtmd_context_p, params: struct_mtmd_gen_state_params, /) -> struct_mtmd_gen_state_p:
        """mtmd.h: mtmd_gen_state * mtmd_gen_state_init(mtmd_context * ctx, struct mtmd_gen_state_params params);"""
    def mtmd_gen_state_free(self, state: struct_mtmd_gen_state_p, /) -> None:
        """mtmd.h: void mtmd_gen_state_free(mtmd_gen_state * state);"""
    def mtmd_gen_state_reset(self, state: struct_mtmd_gen_state_p, /) -> None:
        """mtmd.h: void mtmd_gen_state_reset(mtmd_gen_state * state);"""
    def mtmd_gen_state_set_ref(self, ctx: struct_mtmd_context_p, state: struct_mtmd_gen_state_p, /) -> int:
        """mtmd.h: int32_t mtmd_gen_state_set_ref(mtmd_context * ctx, mtmd_gen_state * state);"""
    def mtmd_gen_state_get_ref_codes(self, state: struct_mtmd_gen_state_p, n_codes: Pointer[int] | Sequence[int], /) -> Pointer[int]:
        """mtmd.h: const int32_t * mtmd_gen_state_get_ref_codes(const mtmd_gen_state * state, size_t * n_codes);"""
    def mtmd_gen_inp_default(self, ctx: struct_mtmd_context_p, /) -> struct_mtmd_gen_inp:
        """mtmd.h: struct mtmd_gen_inp mtmd_gen_inp_default(const mtmd_context * ctx);"""
    def mtmd_gen_audio_process(self, ctx: struct_mtmd_context_p, state: struct_mtmd_gen_state_p, inp: struct_mtmd_gen_inp_p, out: struct_mtmd_gen_out_p, /) -> int:
        """mtmd.h: int32_t mtmd_gen_audio_process(mtmd_context * ctx, mtmd_gen_state * state, const struct mtmd_gen_inp * inp, struct mtmd_gen_out * out);"""
    def mtmd_test_create_input_chunks(self, /) -> struct_mtmd_input_chunks_p:
        """mtmd.h: mtmd_input_chunks * mtmd_test_create_input_chunks(void);"""
    def mtmd_helper_video_init_params_default(self, /) -> struct_mtmd_helper_video_init_params:
        """mtmd-helper.h: struct mtmd_helper_video_init_params mtmd_helper_video_init_params_default(void);"""
    def mtmd_helper_init_opt_default(self, /) -> struct_mtmd_helper_init_opt:
        """mtmd-helper.h: struct mtmd_helper_init_opt mtmd_helper_init_opt_default(void);"""
    def mtmd_helper_log_set(self, log_callback: CData, user_data: CData, /) -> None:
        """mtmd-helper.h: void mtmd_helper_log_set(ggml_log_callback log_callback, void * user_data);"""
    def mtmd_helper_bitmap_init_from_file(self, ctx: struct_mtmd_context_p, fname: Pointer[bytes] | bytes, placeholder: bool, opt: struct_mtmd_helper_init_opt, /) -> struct_mtmd_helper_bitmap_wrapper:
        """mtmd-helper.h: struct mtmd_helper_bitmap_wrapper mtmd_helper_bitmap_init_from_file(const mtmd_context * ctx, const char * fname, bool placeholder, struct mtmd_helper_init_opt opt);"""
    def mtmd_helper_bitmap_init_from_buf(self, ctx: struct_mtmd_context_p, buf: Pointer[int] | Sequence[int], len: int, placeholder: bool, opt: struct_mtmd_helper_init_opt, /) -> struct_mtmd_helper_bitmap_wrapper:
        """mtmd-helper.h: struct mtmd_helper_bitmap_wrapper mtmd_helper_bitmap_init_from_buf(const mtmd_context * ctx, const unsigned char * buf, size_t len, bool placeholder, struct mtmd_helper_init_opt opt);"""
    def mtmd_helper_get_media_meta(self, buf: Pointer[int] | Sequence[int], len: int, opt: struct_mtmd_helper_init_opt, out: struct_mtmd_helper_media_meta_p, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_get_media_meta(const unsigned char * buf, size_t len, struct mtmd_helper_init_opt opt, struct mtmd_helper_media_meta * out);"""
    def mtmd_helper_resampler_init(self, rate_in: int, rate_out: int, /) -> struct_mtmd_helper_resampler_p:
        """mtmd-helper.h: mtmd_helper_resampler * mtmd_helper_resampler_init(int32_t rate_in, int32_t rate_out);"""
    def mtmd_helper_resampler_free(self, ctx: struct_mtmd_helper_resampler_p, /) -> None:
        """mtmd-helper.h: void mtmd_helper_resampler_free(mtmd_helper_resampler * ctx);"""
    def mtmd_helper_resampler_process(self, ctx: struct_mtmd_helper_resampler_p, arg1: Pointer[float] | Sequence[float], n_in: int, out: Pointer[Pointer[float]] | Sequence[Pointer[float]], /) -> int:
        """mtmd-helper.h: int64_t mtmd_helper_resampler_process(mtmd_helper_resampler * ctx, const float * in, size_t n_in, const float * * out);"""
    def mtmd_helper_get_n_tokens(self, chunks: struct_mtmd_input_chunks_p, /) -> int:
        """mtmd-helper.h: size_t mtmd_helper_get_n_tokens(const mtmd_input_chunks * chunks);"""
    def mtmd_helper_get_n_pos(self, chunks: struct_mtmd_input_chunks_p, /) -> int:
        """mtmd-helper.h: llama_pos mtmd_helper_get_n_pos(const mtmd_input_chunks * chunks);"""
    def mtmd_helper_image_get_decoder_pos(self, image: struct_mtmd_image_tokens_p, pos_0: int, out_pos: struct_mtmd_decoder_pos_p, /) -> None:
        """mtmd-helper.h: void mtmd_helper_image_get_decoder_pos(const mtmd_image_tokens * image, llama_pos pos_0, struct mtmd_decoder_pos * out_pos);"""
    def mtmd_helper_eval_chunks(self, ctx: struct_mtmd_context_p, lctx: struct_llama_context_p, chunks: struct_mtmd_input_chunks_p, n_past: int, seq_id: int, n_batch: int, logits_last: bool, new_n_past: Pointer[int] | Sequence[int], /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_eval_chunks(mtmd_context * ctx, struct llama_context * lctx, const mtmd_input_chunks * chunks, llama_pos n_past, llama_seq_id seq_id, int32_t n_batch, bool logits_last, llama_pos * new_n_past);"""
    def mtmd_helper_eval_chunk_single(self, ctx: struct_mtmd_context_p, lctx: struct_llama_context_p, chunk: struct_mtmd_input_chunk_p, n_past: int, seq_id: int, n_batch: int, logits_last: bool, new_n_past: Pointer[int] | Sequence[int], /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_eval_chunk_single(mtmd_context * ctx, struct llama_context * lctx, const mtmd_input_chunk * chunk, llama_pos n_past, llama_seq_id seq_id, int32_t n_batch, bool logits_last, llama_pos * new_n_past);"""
    def mtmd_helper_decode_image_chunk(self, ctx: struct_mtmd_context_p, lctx: struct_llama_context_p, chunk: struct_mtmd_input_chunk_p, encoded_embd: Pointer[float] | Sequence[float], n_past: int, seq_id: int, n_batch: int, new_n_past: Pointer[int] | Sequence[int], callback: CData, user_data: CData, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_decode_image_chunk(mtmd_context * ctx, struct llama_context * lctx, const mtmd_input_chunk * chunk, float * encoded_embd, llama_pos n_past, llama_seq_id seq_id, int32_t n_batch, llama_pos * new_n_past, mtmd_helper_post_decode_callback callback, void * user_data);"""
    def mtmd_helper_video_init(self, mctx: struct_mtmd_context_p, path: Pointer[bytes] | bytes, params: struct_mtmd_helper_video_init_params, /) -> struct_mtmd_helper_video_p:
        """mtmd-helper.h: mtmd_helper_video * mtmd_helper_video_init(const struct mtmd_context * mctx, const char * path, struct mtmd_helper_video_init_params params);"""
    def mtmd_helper_video_init_from_buf(self, mctx: struct_mtmd_context_p, buf: Pointer[int] | Sequence[int], len: int, params: struct_mtmd_helper_video_init_params, /) -> struct_mtmd_helper_video_p:
        """mtmd-helper.h: mtmd_helper_video * mtmd_helper_video_init_from_buf(const struct mtmd_context * mctx, const unsigned char * buf, size_t len, struct mtmd_helper_video_init_params params);"""
    def mtmd_helper_video_free(self, ctx: struct_mtmd_helper_video_p, /) -> None:
        """mtmd-helper.h: void mtmd_helper_video_free(mtmd_helper_video * ctx);"""
    def mtmd_helper_video_get_info(self, ctx: struct_mtmd_helper_video_p, /) -> struct_mtmd_helper_video_info:
        """mtmd-helper.h: struct mtmd_helper_video_info mtmd_helper_video_get_info(const mtmd_helper_video * ctx);"""
    def mtmd_helper_video_read_next(self, ctx: struct_mtmd_helper_video_p, out_bitmap: Pointer[struct_mtmd_bitmap_p] | Sequence[struct_mtmd_bitmap_p], out_text: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_video_read_next(mtmd_helper_video * ctx, mtmd_bitmap * * out_bitmap, char * * out_text);"""
    def mtmd_helper_get_capabilities(self, model: struct_llama_model_p, mctx: struct_mtmd_context_p, /) -> struct_mtmd_helper_cap:
        """mtmd-helper.h: struct mtmd_helper_cap mtmd_helper_get_capabilities(const struct llama_model * model, const struct mtmd_context * mctx);"""
    @deprecated('use mtmd_helper_get_capabilities() instead')
    def mtmd_helper_model_can_chat(self, lctx: struct_llama_context_p, mctx: struct_mtmd_context_p, /) -> bool:
        """mtmd-helper.h: bool mtmd_helper_model_can_chat(const struct llama_context * lctx, const struct mtmd_context * mctx);"""
    @deprecated('use mtmd_helper_get_capabilities() instead')
    def mtmd_helper_support_video(self, ctx: struct_mtmd_context_p, /) -> bool:
        """mtmd-helper.h: bool mtmd_helper_support_video(const struct mtmd_context * ctx);"""
    def mtmd_helper_gen_audio_inp_default(self, /) -> struct_mtmd_helper_gen_audio_inp:
        """mtmd-helper.h: struct mtmd_helper_gen_audio_inp mtmd_helper_gen_audio_inp_default(void);"""
    def mtmd_helper_gen_audio_init(self, lctx: struct_llama_context_p, mctx: struct_mtmd_context_p, /) -> struct_mtmd_helper_gen_audio_p:
        """mtmd-helper.h: mtmd_helper_gen_audio * mtmd_helper_gen_audio_init(struct llama_context * lctx, struct mtmd_context * mctx);"""
    def mtmd_helper_gen_audio_free(self, ctx: struct_mtmd_helper_gen_audio_p, /) -> None:
        """mtmd-helper.h: void mtmd_helper_gen_audio_free(mtmd_helper_gen_audio * ctx);"""
    def mtmd_helper_gen_audio_reset(self, ctx: struct_mtmd_helper_gen_audio_p, /) -> None:
        """mtmd-helper.h: void mtmd_helper_gen_audio_reset(mtmd_helper_gen_audio * ctx);"""
    def mtmd_helper_gen_audio_max_frames(self, ctx: struct_mtmd_helper_gen_audio_p, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_gen_audio_max_frames(const mtmd_helper_gen_audio * ctx);"""
    def mtmd_helper_gen_audio_set_input(self, ctx: struct_mtmd_helper_gen_audio_p, inp: struct_mtmd_helper_gen_audio_inp_p, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_gen_audio_set_input(mtmd_helper_gen_audio * ctx, const struct mtmd_helper_gen_audio_inp * inp);"""
    def mtmd_helper_gen_audio_step_prompt(self, ctx: struct_mtmd_helper_gen_audio_p, n_batch: int, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_gen_audio_step_prompt(mtmd_helper_gen_audio * ctx, int32_t n_batch);"""
    def mtmd_helper_gen_audio_step_gen(self, ctx: struct_mtmd_helper_gen_audio_p, sampled: int, h_state_in: Pointer[float] | Sequence[float], h_state_out: Pointer[Pointer[float]] | Sequence[Pointer[float]], out_stop: Pointer[bool] | Sequence[bool], /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_gen_audio_step_gen(mtmd_helper_gen_audio * ctx, llama_token sampled, const float * h_state_in, const float * * h_state_out, bool * out_stop);"""
    def mtmd_helper_gen_audio_next_is_text(self, ctx: struct_mtmd_helper_gen_audio_p, /) -> bool:
        """mtmd-helper.h: bool mtmd_helper_gen_audio_next_is_text(mtmd_helper_gen_audio * ctx);"""
    def mtmd_helper_gen_audio_get_logit_bias(self, ctx: struct_mtmd_helper_gen_audio_p, n_bias: Pointer[int] | Sequence[int], /) -> struct_llama_logit_bias_p:
        """mtmd-helper.h: const llama_logit_bias * mtmd_helper_gen_audio_get_logit_bias(mtmd_helper_gen_audio * ctx, size_t * n_bias);"""
    def mtmd_helper_audio_stream_get_logit_bias(self, mctx: struct_mtmd_context_p, model: struct_llama_model_p, out: struct_llama_logit_bias_p, n_max: int, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_audio_stream_get_logit_bias(const mtmd_context * mctx, const struct llama_model * model, llama_logit_bias * out, int32_t n_max);"""
    def mtmd_helper_gen_audio_get_output(self, ctx: struct_mtmd_helper_gen_audio_p, out_sample_rate: Pointer[int] | Sequence[int], out_data: Pointer[Pointer[bytes]] | Sequence[Pointer[bytes]], out_data_len: Pointer[int] | Sequence[int], out_n_samples: Pointer[int] | Sequence[int], /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_gen_audio_get_output(mtmd_helper_gen_audio * ctx, int32_t * out_sample_rate, const char * * out_data, size_t * out_data_len, int64_t * out_n_samples);"""
    def mtmd_helper_gen_audio_flush(self, ctx: struct_mtmd_helper_gen_audio_p, /) -> int:
        """mtmd-helper.h: int32_t mtmd_helper_gen_audio_flush(mtmd_helper_gen_audio * ctx);"""

class ToC:
    @overload
    def __call__(self, struct_name: Literal['ggml_init_params', 'struct ggml_init_params'], /, **fields: Unpack[options.ggml_init_params]) -> struct_ggml_init_params: ...
    @overload
    def __call__(self, struct_name: Literal['ggml_threadpool_params', 'struct ggml_threadpool_params'], /, **fields: Unpack[options.ggml_threadpool_params]) -> struct_ggml_threadpool_params: ...
    @overload
    def __call__(self, struct_name: Literal['ggml_opt_optimizer_params', 'struct ggml_opt_optimizer_params'], /, **fields: Unpack[options.ggml_opt_optimizer_params]) -> struct_ggml_opt_optimizer_params: ...
    @overload
    def __call__(self, struct_name: Literal['ggml_opt_params', 'struct ggml_opt_params'], /, **fields: Unpack[options.ggml_opt_params]) -> struct_ggml_opt_params: ...
    @overload
    def __call__(self, struct_name: Literal['gguf_init_params', 'struct gguf_init_params'], /, **fields: Unpack[options.gguf_init_params]) -> struct_gguf_init_params: ...
    @overload
    def __call__(self, struct_name: Literal['llama_model_params', 'struct llama_model_params'], /, **fields: Unpack[options.llama_model_params]) -> struct_llama_model_params: ...
    @overload
    def __call__(self, struct_name: Literal['llama_context_params', 'struct llama_context_params'], /, **fields: Unpack[options.llama_context_params]) -> struct_llama_context_params: ...
    @overload
    def __call__(self, struct_name: Literal['llama_model_quantize_params', 'struct llama_model_quantize_params'], /, **fields: Unpack[options.llama_model_quantize_params]) -> struct_llama_model_quantize_params: ...
    @overload
    def __call__(self, struct_name: Literal['llama_sampler_chain_params', 'struct llama_sampler_chain_params'], /, **fields: Unpack[options.llama_sampler_chain_params]) -> struct_llama_sampler_chain_params: ...
    @overload
    def __call__(self, struct_name: Literal['llama_opt_params', 'struct llama_opt_params'], /, **fields: Unpack[options.llama_opt_params]) -> struct_llama_opt_params: ...
    @overload
    def __call__(self, struct_name: Literal['mtmd_context_params', 'struct mtmd_context_params'], /, **fields: Unpack[options.mtmd_context_params]) -> struct_mtmd_context_params: ...
    @overload
    def __call__(self, struct_name: Literal['mtmd_audio_stream_params', 'struct mtmd_audio_stream_params'], /, **fields: Unpack[options.mtmd_audio_stream_params]) -> struct_mtmd_audio_stream_params: ...
    @overload
    def __call__(self, struct_name: Literal['mtmd_gen_state_params', 'struct mtmd_gen_state_params'], /, **fields: Unpack[options.mtmd_gen_state_params]) -> struct_mtmd_gen_state_params: ...
    @overload
    def __call__(self, struct_name: Literal['mtmd_helper_video_init_params', 'struct mtmd_helper_video_init_params'], /, **fields: Unpack[options.mtmd_helper_video_init_params]) -> struct_mtmd_helper_video_init_params: ...
    @overload
    def __call__(self, struct_name: Literal['ggml_bf16_t', 'ggml_fp8_e4m3_t', 'ggml_tensor', 'ggml_type_traits', 'ggml_tallocr', 'ggml_backend_dev_caps', 'ggml_backend_dev_props', 'ggml_backend_feature', 'ggml_backend_meta_split_state', 'ggml_backend_graph_copy', 'ggml_cplan', 'ggml_type_traits_cpu', 'llama_token_data', 'llama_token_data_array', 'llama_batch', 'llama_model_kv_override', 'llama_model_tensor_buft_override', 'llama_sampler_seq_config', 'llama_model_tensor_override', 'llama_model_imatrix_data', 'llama_logit_bias', 'llama_chat_message', 'llama_embd', 'llama_sampler_data', 'llama_sampler_i', 'llama_sampler', 'llama_perf_context_data', 'llama_perf_sampler_data', 'mtmd_input_text', 'mtmd_input_part', 'mtmd_video_config', 'mtmd_decoder_pos', 'mtmd_caps', 'mtmd_gen_audio_info', 'mtmd_gen_inp', 'mtmd_gen_out', 'mtmd_helper_video_stream_info', 'mtmd_helper_video_decoder', 'mtmd_helper_init_opt', 'mtmd_helper_bitmap_wrapper', 'mtmd_helper_media_meta', 'mtmd_helper_embd_batch', 'mtmd_helper_video_info', 'mtmd_helper_cap', 'mtmd_helper_gen_audio_inp', 'struct ggml_tensor', 'struct ggml_type_traits', 'struct ggml_tallocr', 'struct ggml_backend_dev_caps', 'struct ggml_backend_dev_props', 'struct ggml_backend_feature', 'struct ggml_backend_meta_split_state', 'struct ggml_backend_graph_copy', 'struct ggml_cplan', 'struct ggml_type_traits_cpu', 'struct llama_token_data', 'struct llama_token_data_array', 'struct llama_batch', 'struct llama_model_kv_override', 'struct llama_model_tensor_buft_override', 'struct llama_sampler_seq_config', 'struct llama_model_tensor_override', 'struct llama_model_imatrix_data', 'struct llama_logit_bias', 'struct llama_chat_message', 'struct llama_embd', 'struct llama_sampler_data', 'struct llama_sampler_i', 'struct llama_sampler', 'struct llama_perf_context_data', 'struct llama_perf_sampler_data', 'struct mtmd_input_text', 'struct mtmd_input_part', 'struct mtmd_video_config', 'struct mtmd_decoder_pos', 'struct mtmd_caps', 'struct mtmd_gen_audio_info', 'struct mtmd_gen_inp', 'struct mtmd_gen_out', 'struct mtmd_helper_video_stream_info', 'struct mtmd_helper_video_decoder', 'struct mtmd_helper_init_opt', 'struct mtmd_helper_bitmap_wrapper', 'struct mtmd_helper_media_meta', 'struct mtmd_helper_embd_batch', 'struct mtmd_helper_video_info', 'struct mtmd_helper_cap', 'struct mtmd_helper_gen_audio_inp'], /, **fields: Any) -> Any: ...
