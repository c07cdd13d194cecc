description: The flash as pqboot gives it to the application, under either hand-off

compatible: "pqboot,flash"

include: flash-controller.yaml
