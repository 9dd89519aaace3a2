# A support agent with no Python. SHOP_URL and SHOP_TOKEN point it at your shop's API.
model: openai:gpt-5-mini
prompt: You answer a shop's customers. Look up the order and the policy before you offer a refund.
tools:
  - name: get_order
    description: Look up an order.
    class: HTTPTool
    conf:
      url: ${SHOP_URL}/orders/{{order}}
      auth: &shop {authType: BEARER_TOKEN, token: "${SHOP_TOKEN}"}
    params:
      - {name: order, type: string}

  - name: policy
    description: Look up the shop's rules on returns and refunds.
    class: RAGTool
    conf: {knowledgeBase: policies, top_k: 2}

  - name: refund
    description: Refund part or all of an order.
    class: HTTPTool
    approval: true
    conf:
      method: POST
      url: ${SHOP_URL}/orders/{{order}}/refunds
      body: {amount: "{{amount}}"}
      auth: *shop
    params:
      - {name: order, type: string}
      - {name: amount, type: number, exclusiveMinimum: 0}

  - toolkit: calendar
    only: [current_datetime, date_difference]
