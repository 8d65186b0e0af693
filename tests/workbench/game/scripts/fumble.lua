return {
  value = function()
    error("butterfingers")
  end,
}
