"""Settings, process control, tables and dialogs: Dear ImGui, drawn into textures."""
