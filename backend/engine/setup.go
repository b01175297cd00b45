package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"drover/backend/agent"
	"drover/backend/config"
	"drover/backend/llm"
	"drover/backend/run"
	"drover/backend/tool"
	"drover/backend/workflow"
	"drover/backend/workspace"
)

const (
	defaultWindow = 16384
	leadMaxSteps  = 100
	// Below guidedBelow parameters a model is guided even if it can call tools, and below smallBelow a guided one is
	// asked as little as possible.
	guidedBelow = 2.5e9
	smallBelow  = 4e9
)

// setup is what a turn works with. It is fixed when the turn starts, so that its requests share a prefix.
type setup struct {
	settings config.Settings
	host     llm.Host
	hosting
	folder      *workspace.Workspace
	taskOptions []string
	workflows   workflow.Registry
	project     string
	// registry is empty for a run that may not delegate.
	registry agent.Registry

	// definition and task are zero for the lead.
	definition agent.Definition
	task       task
	depth      int
	skilled
	isolation

	instructions string
	tools        []tool.Tool
	model        llm.Info
	window       int
	// modelMissing ends the turn only if the model is needed. A named subagent may have one of its own.
	modelMissing error
	// windowWanted is the window that the user asked for, or 0.
	windowWanted int
	// callsTools is what the model's check found, if it has had one.
	callsTools func(digest string) (reliably, checked bool)
	output     *agent.Output
	effort     llm.Effort
	sampling   llm.Sampling
}

func (r *runner) prepareLead(ctx context.Context) error {
	if err := r.awaitUndo(ctx); err != nil {
		return err
	}
	err := r.loadChat(ctx, r.head)
	r.taskOptions, r.workflows = optionsFor(r.run.cueingTurns()), r.offeredWorkflows()
	if r.host == nil {
		return err
	}
	return cmp.Or(r.append(r.prepared(leadMaxSteps)), err)
}

// loadChat gives the run the setup of the chat's lead, from which every other derives.
func (r *runner) loadChat(ctx context.Context, head run.Head) error {
	home := r.engine.options.Home
	var err, soulErr, projectErr error
	if r.folder, err = workspace.Open(head.Workspace); err != nil {
		return err
	}
	r.folder = r.folder.Guarding(home)
	r.settings, err = config.Load(home)
	r.instructions, soulErr = config.Soul(home)
	r.project, projectErr = config.ProjectInstructions(head.Workspace)
	if err = errors.Join(err, soulErr, projectErr); err != nil {
		return &run.Problem{Code: run.BadSettings, Message: err.Error()}
	}
	if r.settings.Delegation.Enabled {
		r.registry = r.agents()
	}
	r.connect()
	if r.options.speculative {
		r.keepToThisMachine()
	}
	r.tools, r.callsTools = r.engine.options.Tools(head.Mode), r.engine.options.CallsTools
	r.effort, r.sampling = r.settings.Model.Effort, r.settings.Model.Sampling
	// With other hosts or an external agent, the work may not need the lead's. So that is neither waited for nor missed until it is needed.
	own, hasOthers := r.hosting, len(r.settings.HostNames()) > 1 || r.goesToExternal()
	if hasOthers && !r.isLead() {
		r.impatient()
	}
	err = r.useModelOn(ctx, "", cmp.Or(head.Model, r.settings.Model.Name), r.settings.Model.ContextWindow)
	r.reached, r.unwatched = own.reached, own.unwatched
	if err != nil && (problemOf(err).Code == run.ModelMissing || hasOthers && errors.Is(err, llm.ErrUnreachable)) {
		r.modelMissing, err = err, nil
	}
	return err
}

// agents reads the chat's definitions afresh.
func (r *runner) agents() agent.Registry {
	return r.chat.trial.shadow(agent.Load(r.engine.options.Home, r.head.Workspace, r.settings))
}

// forSubagent derives a subagent's setup from its parent's. With an error, it still says what was asked for.
func (r *runner) forSubagent(ctx context.Context, registry agent.Registry, definition agent.Definition, given task) (setup, error) {
	s := r.setup
	s.definition, s.task, s.modelMissing = definition, given, nil
	s.depth++
	s.registry, s.instructions, s.output = spawnable(registry, definition, s.depth), definition.Instructions, definition.Output
	s.tools = slices.DeleteFunc(slices.Clone(r.engine.options.Tools(r.env().Mode)), func(t tool.Tool) bool { return !slices.Contains(definition.Tools, t.Spec().Name) })
	s.effort = cmp.Or(definition.Effort, s.effort)
	s.sampling.Temperature = cmp.Or(definition.Temperature, s.sampling.Temperature)
	if definition.External != nil {
		return s, nil
	}
	err := s.chooseModel(ctx, r.options.leadModel)
	return s, err
}

func (s *setup) useModel(ctx context.Context, name string, window config.Window) error {
	info, err := s.describe(ctx, name)
	if err != nil {
		info = llm.Info{Name: name}
	}
	s.model, s.window, s.windowWanted = info, windowFor(window, info), int(window)
	if window == config.MaxWindow {
		s.windowWanted = info.TrainedWindow
	}
	return err
}

// windowFor never goes past what the model was trained on, nor past its memory unless the user gave the number.
func windowFor(wanted config.Window, model llm.Info) int {
	window, limits := int(wanted), []int{model.TrainedWindow}
	switch wanted {
	case 0:
		window, limits = cmp.Or(model.PreferredWindow, defaultWindow), append(limits, model.MemoryWindow)
	case config.MaxWindow:
		window, limits = cmp.Or(model.TrainedWindow, defaultWindow), append(limits, model.MemoryWindow)
	}
	for _, limit := range limits {
		window = min(window, cmp.Or(limit, window))
	}
	return window
}

func (s setup) prepared(maxSteps int) run.Prepared {
	if s.definition.External != nil {
		return s.preparedExternal()
	}
	return run.Prepared{
		Host: s.host.Name(), Model: s.model.Name, Digest: s.model.Digest, Window: s.window, Remote: s.model.Remote,
		Guided: s.needsGuidance(), MaxSteps: maxSteps, Tools: s.toolNames(),
	}
}

// needsGuidance goes by the model's capability, then the user's setting, then the model's check, then its size.
func (s setup) needsGuidance() bool {
	switch guidance := s.settings.Model.Guidance; {
	case !s.model.Tools:
		return s.model.Digest != "" // nothing is known of a model that could not be described
	case guidance != config.GuidanceAuto:
		return guidance == config.GuidanceOn
	}
	if s.callsTools != nil {
		if reliably, checked := s.callsTools(s.model.Digest); checked {
			return !reliably
		}
	}
	return s.model.Parameters > 0 && s.model.Parameters < guidedBelow
}

func (s setup) isSmall() bool { return s.model.Parameters > 0 && s.model.Parameters < smallBelow }

func (s setup) delegates() bool { return len(s.registry.Agents) > 0 }

func (s setup) specs() []llm.ToolSpec {
	var specs []llm.ToolSpec
	for _, t := range s.tools {
		specs = append(specs, t.Spec())
	}
	return specs
}

func (s setup) toolNames() []string {
	var names []string
	for _, t := range s.tools {
		names = append(names, t.Spec().Name)
	}
	if s.delegates() {
		names = append(names, run.TaskTool)
	}
	if s.delegates() && s.depth == 0 {
		names = append(names, run.BatchTool)
		if len(s.workflows) > 0 {
			names = append(names, run.WorkflowTool)
		}
	}
	return names
}

func (s setup) tool(name string) tool.Tool {
	if at := slices.IndexFunc(s.tools, func(t tool.Tool) bool { return t.Spec().Name == name }); at >= 0 {
		return s.tools[at]
	}
	return nil
}

// toolSpecs is what a request offers: nothing to a guided model, and nothing once the run has to wrap up.
func (r *runner) toolSpecs() []llm.ToolSpec {
	if r.turn().Guided || r.turn().Note(run.WrapUp) != nil {
		return nil
	}
	specs := r.specs()
	if r.delegates() {
		specs = append(specs, r.delegationSpecs()...)
	}
	return specs
}
