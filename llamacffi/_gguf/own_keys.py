"""The metadata that `convert` adds to a GGUF file, since upstream has no keys for it."""

END_TOKENS = "llamacffi.eos_token_ids"
MAX_SEQ_LENGTH = "llamacffi.max_seq_length"
LOWER_CASE = "llamacffi.do_lower_case"
DEFAULT_PROMPT = "llamacffi.default_prompt_name"
PROMPT = "llamacffi.prompts."  # and its name
