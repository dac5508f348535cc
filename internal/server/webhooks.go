package server

import (
	"context"
	"net/http"

	"dmh/api"
	"dmh/internal/store"
	"dmh/internal/webhook"
)

func (s *Server) CreateWebhook(ctx context.Context, request CreateWebhookRequestObject) (CreateWebhookResponseObject, error) {
	if err := s.Sender.Check(request.Body.URL); err != nil {
		return nil, withStatus(http.StatusUnprocessableEntity, err)
	}
	secret := webhook.NewSecret()
	hook, err := scope(ctx).CreateWebhook(ctx, request.Body.URL, secret)
	created := webhookJSON(hook)
	created.Secret = secret
	return CreateWebhook201JSONResponse(created), err
}

func (*Server) ListWebhooks(ctx context.Context, _ ListWebhooksRequestObject) (ListWebhooksResponseObject, error) {
	found, err := scope(ctx).Webhooks(ctx)
	return ListWebhooks200JSONResponse{Items: mapSlice(found, webhookJSON)}, err
}

func (*Server) DeleteWebhook(ctx context.Context, request DeleteWebhookRequestObject) (DeleteWebhookResponseObject, error) {
	return DeleteWebhook204Response{}, scope(ctx).DeleteWebhook(ctx, request.ID)
}

func (*Server) ListDeliveries(ctx context.Context, request ListDeliveriesRequestObject) (ListDeliveriesResponseObject, error) {
	params := request.Params
	page := store.Page{Before: params.Cursor, Limit: *params.Limit}
	found, next, err := listPage(ctx, page,
		func(d store.Delivery) place { return place{id: d.ID} },
		func(page store.Page) ([]store.Delivery, error) {
			return scope(ctx).Deliveries(ctx, request.ID, (*store.DeliveryState)(params.State), page)
		})
	return ListDeliveries200JSONResponse{Items: mapSlice(found, deliveryJSON), Next: next}, err
}

func (*Server) ReplayDelivery(ctx context.Context, request ReplayDeliveryRequestObject) (ReplayDeliveryResponseObject, error) {
	delivery, err := scope(ctx).ReplayDelivery(ctx, request.ID)
	return ReplayDelivery202JSONResponse(deliveryJSON(delivery)), err
}

func webhookJSON(w store.Webhook) api.Webhook {
	return api.Webhook{ID: w.ID, URL: w.URL, CreatedAt: w.CreatedAt, DisabledAt: w.DisabledAt}
}

func deliveryJSON(d store.Delivery) api.Delivery {
	return api.Delivery{
		ID: d.ID, WebhookID: d.WebhookID, JobID: d.JobID, State: api.DeliveryState(d.State), Event: d.Payload, CreatedAt: d.CreatedAt,
		Tries: mapSlice(d.Tries, func(t store.Try) api.DeliveryTry { return api.DeliveryTry{At: t.At, Status: t.Status, Error: t.Error} }),
	}
}
