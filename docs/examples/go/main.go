// Drives chi through the generated client.
//
// Usage: go generate && CHI_TOKEN=$(chi token) go run . REPOSITORY IMAGE
package main

//go:generate go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0 -config oapi-codegen.yaml ../../../openapi.yaml

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"example.com/tour/chi"
)

// A built-in script. Leave the model out to use the server's default.
const model = "demo"

var ctx = context.Background()

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

type response interface {
	StatusCode() int
	GetBody() []byte
}

// ok ends the program on a problem, whose body says what to do.
func ok[R response](answer R, err error) R {
	if must(answer, err).StatusCode() >= 300 {
		log.Fatalf("%s", answer.GetBody())
	}
	return answer
}

// outcomeOf waits until the turn ends or asks. A wait that runs out says "running".
func outcomeOf(client *chi.ClientWithResponses, id, turnID string) *chi.Outcome {
	point := ok(client.PrepareWaitWithResponse(ctx, id, chi.PrepareWaitRequest{TurnID: &turnID})).JSON200
	from := &chi.WaitForOutcomeParams{Cursor: &point.Cursor, TurnID: &turnID}
	for {
		outcome := ok(client.WaitForOutcomeWithResponse(ctx, id, from)).JSON200
		if outcome.Status != chi.OutcomeStatusRunning {
			return outcome
		}
	}
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: go run . REPOSITORY IMAGE")
	}
	url := cmp.Or(os.Getenv("CHI_URL"), "http://127.0.0.1:4567")
	client := must(chi.NewClientWithResponses(url, chi.WithRequestEditorFn(authorize)))

	dir := must(filepath.Abs(os.Args[1]))
	converse(client, dir, os.Args[2])
	runJob(client, dir)
}

func authorize(_ context.Context, request *http.Request) error {
	request.Header.Set("Authorization", "Bearer "+os.Getenv("CHI_TOKEN"))
	return nil
}

// converse sends an image, answers the model's question, and restarts the session's worker.
func converse(client *chi.ClientWithResponses, dir, imagePath string) {
	request := chi.CreateSessionRequest{Dir: &dir, Model: new(model)}
	id := ok(client.CreateSessionWithResponse(ctx, nil, request)).JSON201.Session.ID

	file := must(os.Open(imagePath))
	named := &chi.UploadImageParams{Name: new(filepath.Base(file.Name()))}
	image := ok(client.UploadImageWithBodyWithResponse(ctx, id, named, "application/octet-stream", file)).JSON201
	fmt.Printf("uploaded: %s, %dx%d\n", image.Name, image.Width, image.Height)

	message := chi.SendTurnRequest{Prompt: "Ask me a question about this.", Images: &[]string{image.ID}}
	turn := ok(client.SendTurnWithResponse(ctx, id, nil, message)).JSON202
	outcome := outcomeOf(client, id, turn.TurnID)

	second := must(client.SendTurnWithResponse(ctx, id, nil, chi.SendTurnRequest{Prompt: "Hello?", UnlessBusy: new(true)}))
	if refusal := second.ApplicationProblemJSON409; refusal != nil && refusal.Reason != nil {
		fmt.Printf("%s: %s\n", refusal.Code, *refusal.Reason)
	}

	for outcome.Status == chi.OutcomeStatusQuestion {
		question := outcome.Question
		fmt.Println("question:", question.Text)
		// The last option, which for an approval is the one that denies.
		answer := chi.Answer{Options: new(question.Options[len(question.Options)-1:])}
		ok(client.AnswerQuestionWithResponse(ctx, id, question.ID, nil, answer))
		outcome = outcomeOf(client, id, turn.TurnID)
	}
	fmt.Printf("%s: %s\n", outcome.Status, *cmp.Or(outcome.Text, outcome.Detail, new("")))

	restarted := ok(client.RestartSessionWithResponse(ctx, id, chi.RestartRequest{})).JSON200
	fmt.Println("restarted: on", restarted.Version)
}

// getWeather is the client tool. chi has checked the arguments against its schema.
func getWeather(city string) chi.Answer {
	if city == "Oslo" {
		return chi.Answer{Text: new("Rain in Oslo")}
	}
	return chi.Answer{Text: new("No station in " + city), IsError: new(true)}
}

// runJob leaves a turn to work alone in a worktree, runs its tool calls, and fetches its work.
func runJob(client *chi.ClientWithResponses, dir string) {
	tool := chi.ClientTool{
		Name:        "get_weather",
		Description: "Tell a city's weather.",
		Parameters: &map[string]any{
			"type":       "object",
			"properties": map[string]any{"city": map[string]any{"type": "string"}},
			"required":   []string{"city"},
		},
	}
	session := ok(client.CreateSessionWithResponse(ctx, nil, chi.CreateSessionRequest{
		Dir:          &dir,
		Model:        new(model),
		Instructions: new("Write each city's weather to CITY.txt."),
		ClientTools:  &[]chi.ClientTool{tool},
		Worktree:     &chi.WorktreeRequest{},
		Sandbox:      new(chi.SandboxModeWorkspace),
		OnAsk:        new(chi.OnAskDeny),
		Budget:       &chi.Budget{Steps: new(int64(10))},
	})).JSON201.Session
	id := session.ID
	fmt.Println("worktree: on", session.Worktree.Branch)

	target, cities := &chi.UploadFileParams{Path: "cities.txt"}, strings.NewReader("Oslo\n")
	ok(client.UploadFileWithBodyWithResponse(ctx, id, target, "application/octet-stream", cities))

	message := chi.SendTurnRequest{Prompt: "Call get_weather for Oslo."}
	turn := ok(client.SendTurnWithResponse(ctx, id, nil, message)).JSON202
	outcome := outcomeOf(client, id, turn.TurnID)

	// With on_ask: deny, the only questions are the calls of client tools.
	for outcome.Status == chi.OutcomeStatusQuestion {
		question := outcome.Question
		city := question.Call.Arguments["city"].(string)
		fmt.Println("tool call:", question.Call.Name, city)
		ok(client.AnswerQuestionWithResponse(ctx, id, question.ID, nil, getWeather(city)))
		outcome = outcomeOf(client, id, turn.TurnID)
	}
	fmt.Printf("%s: %s\n", outcome.Status, *cmp.Or(outcome.Text, outcome.Detail, new("")))

	report := ok(client.DownloadFileWithResponse(ctx, id, &chi.DownloadFileParams{Path: "Oslo.txt"}))
	fmt.Printf("downloaded: %s\n", report.Body)

	patch := ok(client.GetPatchWithResponse(ctx, id, &chi.GetPatchParams{TurnID: &turn.TurnID}))
	fmt.Printf("%s", patch.Body)
}
