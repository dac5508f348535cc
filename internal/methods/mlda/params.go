package mlda

import (
	"dmh/internal/analysis"
	"dmh/internal/methods/mlda/discriminant"
)

var defaults = discriminant.DefaultOptions()

var (
	screenControlsParam = analysis.Param{
		Name: "screen_controls", Type: analysis.Boolean, Default: true, Advanced: true,
		Description: "Leave out the controls that digestion darkens far more than the others, as cross-hybridising ones are.",
	}
	trimParam = analysis.Param{
		Name: "trim", Type: analysis.Number, Default: defaults.Trim, Min: new(0.0), Below: new(0.5), Advanced: true,
		Description: "The share of the controls' residuals left out at each end when their σ is estimated.",
	}
	inconsistencyParam = analysis.Param{
		Name: "inconsistency_rate", Type: analysis.Number, Default: defaults.InconsistencyRate, Min: new(0.0001), Below: new(1.0), Advanced: true,
		Description: "The inconsistency rate between a sample's two arrays that its cut-offs aim for, to four decimals.",
	}
	consistencyParam = analysis.Param{
		Name: "consistency_rate", Type: analysis.Number, Default: defaults.ConsistencyRate, Above: new(0.0), Max: new(2.0), Advanced: true,
		Description: "The consistency rate that the cut-offs aim for. It sums a share for each array, so 2 is full agreement.",
	}
	gridStepsParam = analysis.Param{
		Name: "grid_steps", Type: analysis.Integer, Default: float64(defaults.GridSteps), Min: new(2.0), Max: new(200.0), Advanced: true,
		Description: "The number of candidate cut-offs on each side of zero.",
	}
	pValueParam = analysis.Param{
		Name: "p_value", Type: analysis.Number, Default: defaults.PValue, Above: new(0.0), Below: new(1.0), Advanced: true,
		Description: "The level of the paper's test for outliers. It is no error rate: fdr sets that.",
	}
	dropDiscordantParam = analysis.Param{
		Name: "drop_discordant", Type: analysis.Boolean, Default: defaults.DropDiscordant, Advanced: true,
		Description: "Drop the loci whose lowest score is 0, since their difference rests on arrays that disagree.",
	}
)

// The parameters of the q-values, which the paper does not have.
var (
	fdrParam = analysis.Param{
		Name: analysis.FDRParam.Name, Type: analysis.Number, Default: 0.25, Above: new(0.0), Max: new(1.0),
		Description: "The largest q-value of a locus. The default suits a list that goes on to validation, and 1 gives the paper's list.",
	}
	permutationsParam = analysis.Param{
		Name: "permutations", Type: analysis.Integer, Default: 256.0, Min: new(10.0), Max: new(100_000.0), Advanced: true,
		Description: "The number of random labellings behind the q-values. If there are no more distinct ones than that, each is used once.",
	}
)

// PaperParams are the parameters of the paper's steps that no other method has.
var PaperParams = []analysis.Param{
	screenControlsParam, trimParam, inconsistencyParam, consistencyParam, gridStepsParam, pValueParam, dropDiscordantParam,
}

// Options reads the parameters of the paper's steps.
func Options(params analysis.Params) discriminant.Options {
	return discriminant.Options{
		Trim:              params.Number(trimParam),
		InconsistencyRate: params.Number(inconsistencyParam),
		ConsistencyRate:   params.Number(consistencyParam),
		GridSteps:         params.Int(gridStepsParam),
		ScoreFlagged:      params.Bool(analysis.ScoreFlaggedParam),
		PValue:            params.Number(pValueParam),
		DropDiscordant:    params.Bool(dropDiscordantParam),
	}
}
