// Drives a session through the generated client.
//
// Usage: go generate && CHI_TOKEN=$(chi token) go run . FOLDER IMAGE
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

	"example.com/tour/chi"
)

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
		log.Fatal("usage: go run . FOLDER IMAGE")
	}
	url := cmp.Or(os.Getenv("CHI_URL"), "http://127.0.0.1:4567")
	client := must(chi.NewClientWithResponses(url, chi.WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+os.Getenv("CHI_TOKEN"))
		return nil
	})))

	// "demo" is a built-in script. Leave the model out to use the server's default.
	request := chi.CreateSessionRequest{Dir: new(must(filepath.Abs(os.Args[1]))), Model: new("demo")}
	id := ok(client.CreateSessionWithResponse(ctx, nil, request)).JSON201.Session.ID

	file := must(os.Open(os.Args[2]))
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
