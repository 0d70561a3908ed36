// Package e2e tests the whole service through its HTTP interface.
//
// These tests hold the service to docs/guarantees.md, along with package faults:
//
//   - G1: TestUnlikeAfterAFlushIsQueuedThoughNothingSeemsToChange, TestLikeFunctionDiesAtEachStep,
//     TestSmallLikeFunctionDiesAtEachStep, TestViralPostOnASmallStackLosesNothingAndKeepsItsLimits,
//     TestUnreadableMessageDiesAlone, deploy.TestRedisAndTheConsumerAreKilledUnderLoad.
//   - G2: like.TestRule, like.TestAnyOrderAndAnyRepeatsEndAlike, like.TestFoldingKeepsWhatIsHeldThroughReorderingAndRepeats,
//     ledger.TestLedgerAgreesWithTheManualInAnyOrder, TestSlowLikeDoesNotOvertakeItsUnlike,
//     TestLikeAfterAnUnlikeThatIsDatedAheadStands, TestEveryScriptAndSendRunsTwice.
//   - G3: TestTwoConsumersShareAnItemOrAUser, TestItemGainsShardsAndStaysExact, TestStaleIndexCausesNoRepair, TestReplay.
//   - G4: TestFirstLikeCountsOnceWhileDynamoDBIsSlow, TestCommitsThatSettleOutOfOrderCountEachUserOnce, TestLikerNeverSeesZero,
//     TestSettleOvertakesItsWrite, TestHotItemIsHeldInMemoryButOwnChangeShows, TestSmallStackStoresALikeBeforeItAnswers.
//   - G5: TestFillDoesNotWriteItsOlderView, TestAnyOneKeyIsEvicted, TestSettlesArriveInTheWrongOrder,
//     TestConsumerDiesAfterItsCommit, TestCorruptCountersAreNamedAndMendedUnderLoad, TestRankingFollowsEveryRiseAndFall,
//     TestWindowThatRunsShortFindsWhatItDroppedOrSaysThatItMayNot.
//   - G6: TestWarmCalls, TestKeysAreCapped, TestBloomFilterSparesTheStoreAndIsNeverWrong, TestLargeJobsRunInBoundedSteps,
//     TestReceivedCostsAPageAndOneReaderAddsUp, TestLargeAuthorsTotalGoesOnFromItsCheckpointAndOutlastsAFailure,
//     TestWarmRankingTakesFewCallsAndAColdOneOneRebuild, TestIDsThatNobodyLikedKeepLittleInRedis,
//     TestInvestigationReadsABoundedNumberOfRows, TestRowsStayBoundedForSomeoneWhoTriesEverything.
//   - G7: TestRedisDown, TestLimitsHoldWithoutRedis, TestDynamoDBDown, TestSmallStackQueuesWhileDynamoDBIsDown,
//     TestSmallStackLimitsAUserWhileDynamoDBIsDown, TestSQSDown, TestHourWithoutDynamoDBDeadLettersNothing,
//     TestHangingDependencyCostsFewRequestsAndRecovers.
//   - G8: TestEachRuleRefusesWithItsCodeAndLeavesStoredLikesAlone, TestLedgerDropsWhatCameAfterARuleAndStoresWhatCameBefore,
//     TestLikeOfAnItemThatMustBeKnownWaitsForTheStore, TestBlockWithAnEnd, TestEveryCallerOnEveryRouteAndSetting,
//     TestRemovalStaysWhateverItsPeopleDoAndIsFollowedEverywhere.
//   - G9: deploy.TestNoMonthPassesTwiceItsBudget, deploy.TestFloodClosesItsDayAndNotTheMonth,
//     deploy.TestFloodThatTheGuardNeverSeesCostsLessThanOneBudget.
//   - G10: TestNoRouteTellsAnOutsiderOfAnItem, TestHidingTakesAllAwayAndUnhidingPutsAllBack,
//     TestRedisThatMissesAHidingIsToldAgain, TestMembershipThatCannotBeCheckedShowsNothing,
//     TestQueuedLikesAndClaimsMeetTheCircleToo, TestAnothersListHasNoGapAndNoCursorThatTells.
//   - G11: TestInboxGroupsLikesByItemAndKeepsItsMark, TestLikeThatLeavesTheCountLeavesNothingUnseen,
//     TestWhatIsNoNewsMakesNoEntry.
package e2e
