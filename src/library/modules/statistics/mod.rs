//! `statistics`, which is written in Python.

use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "statistics",
    source: include_str!("statistics.py"),
    exports: "mean median stdev NormalDist StatisticsError correlation covariance fmean geometric_mean harmonic_mean kde \
              kde_random linear_regression median_grouped median_high median_low mode multimode pstdev pvariance \
              quantiles variance",
    absent: "Counter Decimal Fraction LinearRegression acos asin atan bisect_left bisect_right cos cosh count defaultdict \
             erf exp fabs fsum groupby hypot isfinite isinf itemgetter log math namedtuple numbers pi random reduce repeat \
             sin sqrt sumprod sys tan tau",
    ..Module::PLAIN
};

pub(super) static EXACT: Module = Module {
    name: "_statistics_exact",
    source: include_str!("exact.py"),
    exports: "StatisticsError convert square_root squared_deviations total",
    ..Module::PLAIN
};

pub(super) static NORMAL: Module = Module {
    name: "_statistics_normal",
    source: include_str!("normal.py"),
    exports: "NormalDist standard_quantile",
    ..Module::PLAIN
};

pub(super) static KERNELS: Module = Module {
    name: "_statistics_kernels",
    source: include_str!("kernels.py"),
    exports: "kde kde_random",
    ..Module::PLAIN
};
