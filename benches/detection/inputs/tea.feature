Feature: Tea
  Scenario: It is on the menu
