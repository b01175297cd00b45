package ollamatest

const turns = `<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}<|im_end|>
`

// TemplateListing is a ChatML template that prints its tools as the given part does.
func TemplateListing(tools string) string {
	return "{{ if .Tools }}<|im_start|>system\n" + tools + "<|im_end|>\n{{ end }}{{ range .Messages }}" + turns + "{{ end }}<|im_start|>assistant\n"
}

// ForgetfulTemplate prints its tools only while a user's message is the last, as Llama 3.1's does.
const ForgetfulTemplate = `{{ range $i, $_ := .Messages }}{{ if and $.Tools (eq .Role "user") (eq (len (slice $.Messages $i)) 1) }}{{ $.Tools }}{{ end }}` +
	turns + "{{ end }}<|im_start|>assistant\n"
